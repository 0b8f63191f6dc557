#include "core/input/workbook/shared_strings.h"

#include "core/input/workbook/cell_text.h"
#include "core/input/workbook/sheet_lines.h"
#include "core/input/workbook/xml_reader.h"

namespace mrclean {
namespace {

// Each <si> element is one string.
class StringsHandler final : public XmlHandler {
 public:
  StringsHandler(SharedStrings& strings, const std::string& name)
      : strings_(strings), name_(name) {}

  void start(std::string_view name, XmlAttributes /*attributes*/) override { string_.start(name); }

  void text(std::string_view piece) override {
    if (!string_.is_open()) return;
    stored_.append(piece);
    check_row_size(stored_.size(), name_);
  }

  void end(std::string_view name) override {
    string_.end(name);
    if (name != "si") return;
    field_.clear();
    append_string(stored_.view(), field_);
    strings_.add(field_.view());
    stored_.clear();
  }

 private:
  SharedStrings& strings_;
  const std::string& name_;
  StringText string_;
  Bytes stored_;
  Bytes field_;
};

}  // namespace

void SharedStrings::read(std::unique_ptr<Stream> xml, uint64_t size, const std::string& name,
                         uint64_t memory) {
  StringsHandler handler(*this, name);
  XmlReader reader(std::move(xml), name, handler, "si");
  while (reader.advance()) {
    if (footprint() <= memory) continue;
    // The advice takes the rest of the part to be like what has been read, with room to spare.
    constexpr double margin = 1.25;
    const double share_read = static_cast<double>(reader.bytes_read()) / static_cast<double>(size);
    const double megabytes = static_cast<double>(footprint() >> 20) + 1;
    throw failure("the shared strings of {} do not fit the memory; give --memory {:.0f}M", name,
                  margin * megabytes / share_read);
  }
}

}  // namespace mrclean
