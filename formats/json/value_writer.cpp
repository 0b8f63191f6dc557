#include "formats/json/value_writer.h"

#include <rapidjson/writer.h>

#include "core/data/batch.h"

namespace mrclean {
namespace {

struct BytesStream {
  using Ch = char;
  void Put(char c) { out.push_back(c); }
  void Flush() {}

  Bytes& out;
};

}  // namespace

void append_json_string(Bytes& out, std::string_view text) {
  char* start = out.room(text.size() + 2);
  const std::string_view copy(start + 1, text.copy(start + 1, text.size()));
  if (!holds_any(copy,
                 [](Lanes bytes) { return (bytes == '"') | (bytes == '\\') | (bytes < ' '); })) {
    start[0] = start[text.size() + 1] = '"';
    return out.end_at(copy.end() + 1);
  }
  BytesStream stream{out};
  rapidjson::Writer<BytesStream>(stream).String(text.data(), static_cast<unsigned>(text.size()));
}

void append_json_value(Bytes& out, const Field& field) {
  if (field.is_string()) return append_json_string(out, field.text());
  out.append(field.kind < FieldKind::null ? field.text() : "null");
}

}  // namespace mrclean
