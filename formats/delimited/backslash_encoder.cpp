#include "formats/delimited/backslash_encoder.h"

#include "core/base/vector/kernels.h"

namespace mrclean {
namespace {

class BackslashEncoder final : public Encoder {
 public:
  BackslashEncoder(std::vector<Slot> slots, std::vector<std::string> header, char separator)
      : slots_(std::move(slots)), header_(std::move(header)), separator_(separator) {}

  std::string header() const override {
    Bytes out;
    for (const std::string& name : header_) {
      write_value(Bytes(name).view(), out);
      out.push_back(&name == &header_.back() ? '\n' : separator_);
    }
    return std::string(out.view());
  }

  void encode(Batch& batch, Bytes& out, size_t* ends) const override {
    std::vector<std::pair<const Field*, const Type*>> columns;
    columns.reserve(slots_.size());
    for (const Slot slot : slots_) columns.emplace_back(batch.text(slot), &batch.type(slot));
    for (const Row row : batch.rows()) {
      for (const auto& [fields, type] : columns) {
        if (type->is_null(fields[row])) {
          out.append("\\N");
        } else {
          write_value(fields[row].text(), out);
        }
        out.push_back(separator_);
      }
      out.data()[out.size() - 1] = '\n';
      *ends++ = out.size();
    }
  }

 private:
  // A NUL stays as it is: PostgreSQL would read \0 and the digits after it as one octal escape.
  void write_value(std::string_view padded, Bytes& out) const {
    const auto separator = static_cast<unsigned char>(separator_);
    const auto needs_escape = [&](Lanes bytes) {
      return (bytes == separator) | (bytes == '\\') | (bytes == '\t') | (bytes == '\n') |
             (bytes == '\r');
    };
    char* next = out.room(2 * padded.size());
    for (;;) {
      const size_t plain = std::min(find_first(padded, needs_escape), padded.size());
      next = copy_padded(next, padded.substr(0, plain));
      if (plain == padded.size()) break;
      *next++ = '\\';
      *next++ = escape_letter(padded[plain]);
      padded.remove_prefix(plain + 1);
    }
    out.end_at(next);
  }

  static char escape_letter(char byte) {
    switch (byte) {
      case '\t': return 't';
      case '\n': return 'n';
      case '\r': return 'r';
      default: return byte;
    }
  }

  std::vector<Slot> slots_;
  std::vector<std::string> header_;
  char separator_;
};

}  // namespace

bool can_escape_separator(std::string_view separator) {
  if (separator.size() != 1) return false;
  // To PostgreSQL, \. is the end of the data.
  const char byte = separator.front();
  return !is_letter(byte) && !is_digit(byte) && byte != '\\' && byte != '.';
}

std::unique_ptr<Encoder> make_backslash_encoder(std::vector<Slot> slots,
                                                std::vector<std::string> header, char separator) {
  return std::make_unique<BackslashEncoder>(std::move(slots), std::move(header), separator);
}

}  // namespace mrclean
