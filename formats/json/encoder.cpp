#include "formats/json/encoder.h"

#include "core/data/names.h"
#include "core/json/json_text.h"

namespace mrclean {
namespace {

class JsonEncoder final : public Encoder {
 public:
  JsonEncoder(const std::vector<Column>& columns, Slot other_members)
      : other_members_(other_members) {
    for (const std::string& name : distinct_names(columns)) {
      OutputKey key{.slot = columns[keys_.size()].slot};
      append_json_string(key.text, Bytes(name).view());
      key.text.push_back(':');
      keys_.push_back(std::move(key));
    }
  }

  void encode(Batch& batch, Bytes& out, size_t* ends) const override {
    std::vector<const Field*> columns;
    columns.reserve(keys_.size());
    for (const OutputKey& key : keys_) columns.push_back(batch.text(key.slot));
    for (const Row row : batch.rows()) {
      out.push_back('{');
      const size_t start = out.size();
      for (size_t i = 0; i < columns.size(); ++i) write_member(keys_[i], columns[i][row], out);
      if (other_members_ != no_slot) out.append_padded(batch.column(other_members_)[row].text());
      if (out.size() > start) out.resize(out.size() - 1);  // the last comma
      out.append("}\n");
      *ends = out.size();
      ++ends;
    }
  }

 private:
  struct OutputKey {
    Bytes text{};  // quoted, and with its colon
    Slot slot;
  };

  static void write_member(const OutputKey& key, const Field& field, Bytes& out) {
    if (field.kind == FieldKind::absent) return;
    out.append_padded(key.text.view());
    append_json_value(out, field);
    out.push_back(',');
  }

  std::vector<OutputKey> keys_;
  Slot other_members_;
};

}  // namespace

std::unique_ptr<Encoder> make_json_encoder(const std::vector<Column>& columns, Slot other_members) {
  return std::make_unique<JsonEncoder>(columns, other_members);
}

}  // namespace mrclean
