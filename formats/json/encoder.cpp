#include "formats/json/encoder.h"

#include "core/data/names.h"
#include "formats/json/object_parser.h"

namespace mrclean {
namespace {

class JsonEncoder final : public Encoder {
 public:
  JsonEncoder(const std::vector<Column>& columns, Slot other_members)
      : other_members_(other_members) {
    for (const std::string& name : distinct_names(columns)) {
      Member& member = members_.emplace_back(Member{{}, columns[members_.size()].slot});
      append_json_string(member.key, Bytes(name).view());
      member.key.push_back(':');
    }
  }

  void encode(Batch& batch, Bytes& out, size_t* ends) const override {
    std::vector<const Field*> columns;
    columns.reserve(members_.size());
    for (const Member& member : members_) columns.push_back(batch.text(member.slot));
    for (const Row row : batch.rows()) {
      out.push_back('{');
      const size_t start = out.size();
      for (size_t i = 0; i < columns.size(); ++i) write_member(members_[i], columns[i][row], out);
      if (other_members_ != no_slot) out.append_padded(batch.column(other_members_)[row].text());
      if (out.size() > start) out.resize(out.size() - 1);  // the last comma
      out.append("}\n");
      *ends++ = out.size();
    }
  }

 private:
  struct Member {
    Bytes key;
    Slot slot;
  };

  static void write_member(const Member& member, const Field& field, Bytes& out) {
    if (field.kind == FieldKind::absent) return;
    out.append_padded(member.key.view());
    append_json_value(out, field);
    out.push_back(',');
  }

  std::vector<Member> members_;
  Slot other_members_;
};

}  // namespace

std::unique_ptr<Encoder> make_json_encoder(const std::vector<Column>& columns, Slot other_members) {
  return std::make_unique<JsonEncoder>(columns, other_members);
}

}  // namespace mrclean
