#pragma once

#include <cassert>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/field.h"

// A field holds JSON in one canonical form: valid, padded, with no spaces between its parts, and
// with only the escapes that append_json_string() writes. The functions that take JSON apart rely
// on that form, and check nothing.
namespace mrclean {

// Appends padded UTF-8 as a JSON string.
void append_json_string(Bytes& out, std::string_view text);

// Appends a field as its kind asks. An absent one is null.
void append_json_value(Bytes& out, const Field& field);

// Escapes the control characters past ASCII. JSON allows them, but a report may reach a terminal.
void escape_controls_in_json(Bytes& json);

inline constexpr char32_t bad_json_escape = ~char32_t{0};
// Takes an escape off the text, which begins with a backslash, and returns its character or
// bad_json_escape. A surrogate pair is one escape.
char32_t take_json_escape(std::string_view& text);

// Undoes the escapes of a valid string's padded inside. The result is a view of `arena`.
std::string_view unescape_json(std::string_view inside, Arena& arena);

// Unescapes a valid string's inside, or brings a valid array or object into the canonical form. The
// result is a view of `arena`.
Field finish_json(const Field& raw, Arena& arena);

// Returns the size of the value that begins `text`.
size_t json_value_size(std::string_view text);

// Returns a string's own text, or else the JSON as it stands, as a view of `json` or of `arena`.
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
  assert(container.starts_with('{') || container.starts_with('['));
  const bool has_keys = container.front() == '{';
  for (std::string_view rest = container.substr(1); rest.size() > 1;) {
    std::string_view key;
    if (has_keys) {
      const size_t quoted_size = json_value_size(rest);
      key = rest.substr(1, quoted_size - 2);
      rest.remove_prefix(quoted_size + 1);  // with the colon
    }
    const std::string_view value = rest.substr(0, json_value_size(rest));
    rest.remove_prefix(value.size() + 1);  // with the comma, or the closing bracket
    if (!visit(key, value)) return;
  }
}

}  // namespace mrclean
