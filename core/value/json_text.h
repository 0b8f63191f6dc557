#pragma once

#include <string_view>

#include "core/base/arena.h"
#include "core/base/field.h"

namespace mrclean {

// JSON as a field holds it: valid, padded, with no spaces between its parts, and with only the
// escapes that append_json_string writes.

// Appends UTF-8 text as a JSON string. It need not be padded.
void append_json_string(Bytes& out, std::string_view text);

// Appends a field as its kind asks. An absent one is null.
void append_json_value(Bytes& out, const Field& field);

// For a report that may reach a terminal: escapes the controls past ASCII, which JSON itself
// allows.
void escape_controls_in_json(Bytes& json);
// Undoes the escapes of a string's inside, into at most as many bytes. Null if one is not valid.
char* unescape_json(char* out, std::string_view inside);

// The size of the value that begins `text`.
size_t json_value_size(std::string_view text);

// A string's own text, or else the JSON as it stands. It is a view of `json` or of `arena`.
Field json_field(std::string_view json, Arena& arena);

inline bool is_json_container(const Field& field) {
  return field.kind == FieldKind::literal && (*field.data == '{' || *field.data == '[');
}

// Calls `visit(key, value)` for each member of an object or element of an array, until that returns
// false. A key is without its quotes but still escaped, and an element's is empty.
template <typename Visit>
void for_each_json_item(std::string_view container, Visit visit) {
  const bool has_keys = container.front() == '{';
  for (std::string_view rest = container.substr(1); rest.size() > 1;) {
    const std::string_view key =
        has_keys ? rest.substr(1, json_value_size(rest) - 2) : std::string_view();
    if (has_keys) rest.remove_prefix(key.size() + 3);
    const std::string_view value = rest.substr(0, json_value_size(rest));
    rest.remove_prefix(value.size() + 1);
    if (!visit(key, value)) return;
  }
}

}  // namespace mrclean
