#pragma once

#include <string_view>

#include "core/base/arena.h"
#include "core/base/field.h"

namespace mrclean {

// JSON as a field holds it: valid, padded, with no spaces between its parts, and with only the
// escapes that append_json_string writes.

// Appends padded UTF-8 as a JSON string.
void append_json_string(Bytes& out, std::string_view text);

// Appends a field as its kind asks. An absent one is null.
void append_json_value(Bytes& out, const Field& field);

// For a report that may reach a terminal: escapes the controls past ASCII, which JSON itself
// allows.
void escape_controls_in_json(Bytes& json);
// Takes an escape off the text, which begins with a backslash, and returns its character.
inline constexpr char32_t bad_json_escape = ~char32_t{0};
char32_t take_json_escape(std::string_view& text);

// Undoes the escapes of a valid string's padded inside.
std::string_view unescape_json(std::string_view inside, Arena& arena);

// Makes a field of a valid string's inside, array or object, however that is spelled.
Field finish_json(const Field& raw, Arena& arena);

// The size of the value that begins `text`.
size_t json_value_size(std::string_view text);

// A string's own text, or else the JSON as it stands. It is a view of `json` or of `arena`.
Field json_field(std::string_view json, Arena& arena);

inline bool is_json_container(const Field& field) {
  return field.kind == FieldKind::literal && (*field.data == '{' || *field.data == '[');
}

inline bool is_json_object(const Field& field) {
  return field.kind == FieldKind::literal && *field.data == '{';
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
