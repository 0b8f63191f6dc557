#include "core/value/json_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/base/characters.h"
#include "core/base/vector/lanes.h"

namespace mrclean {
namespace {

constexpr std::string_view short_escapes = "\"\\bfnrt/";
constexpr std::string_view their_meanings = "\"\\\b\f\n\r\t/";

char* write_escape(char* out, char c) {
  const size_t at = their_meanings.find(c);
  return at != std::string_view::npos ? store(store(out, '\\'), short_escapes[at])
                                      : fmt::format_to(out, "\\u{:04X}", int{c});
}

// Takes \uXXXX off the text. Returns a code past Unicode's if that is not there.
char32_t take_code_unit(std::string_view& text) {
  uint32_t code = 0;
  if (text.size() < 6 || !text.starts_with("\\u") ||
      std::from_chars(&text[2], &text[2] + 4, code, 16).ptr != &text[2] + 4)
    return ~char32_t{0};
  text.remove_prefix(6);
  return code;
}

// `at` is just after an opening quote. Returns the place just after the closing one.
size_t end_of_string(std::string_view text, size_t at) {
  for (;; at += 2) {
    at += find_first(text.substr(at), [](Lanes bytes) { return (bytes == '"') | (bytes == '\\'); });
    if (text[at] == '"') return at + 1;
  }
}

}  // namespace

void append_json_string(Bytes& out, std::string_view text) {
  const auto is_special = [](Lanes bytes) {
    return (bytes == '"') | (bytes == '\\') | (bytes < ' ');
  };
  char* start = out.room(text.size() + 2);
  const std::string_view copy(start + 1, text.copy(start + 1, text.size()));
  *start = '"';
  if (!holds_any(copy, is_special)) return out.end_at(store(start + 1 + text.size(), '"'));
  out.end_at(start + 1);
  const Bytes padded(text);
  for (std::string_view rest = padded.view(); !rest.empty();) {
    const size_t plain = std::min(find_first(rest, is_special), rest.size());
    char* next = copy_padded(out.room(plain + 6), rest.substr(0, plain));
    out.end_at(plain < rest.size() ? write_escape(next, rest[plain]) : next);
    rest.remove_prefix(std::min(plain + 1, rest.size()));
  }
  out.push_back('"');
}

void append_json_value(Bytes& out, const Field& field) {
  if (field.is_string()) return append_json_string(out, field.text());
  out.append(field.kind < FieldKind::null ? field.text() : "null");
}

void escape_controls_in_json(Bytes& json) {
  const auto may_begin_control = [](Lanes bytes) { return (bytes == 0xC2) | (bytes == 0xE2); };
  if (json.empty() || !holds_any(json.view(), may_begin_control)) return;
  Bytes escaped;
  for (std::string_view rest = json.view(); !rest.empty();) {
    const std::string_view start = rest;
    rest.remove_prefix(std::min(find_first(rest, may_begin_control), rest.size()));
    const char* plain_end = rest.data();
    const char32_t code = rest.empty() ? ' ' : take_character(rest);
    escaped.append({start.data(), is_control(code) ? plain_end : rest.data()});
    if (is_control(code)) escaped.append(fmt::format("\\u{:04X}", static_cast<uint32_t>(code)));
  }
  json.swap(escaped);
}

char* unescape_json(char* out, std::string_view inside) {
  for (size_t plain = 0; (plain = inside.find('\\')) != inside.npos;) {
    out += inside.copy(out, plain);
    inside.remove_prefix(plain);
    if (const size_t at = inside.size() > 1 ? short_escapes.find(inside[1]) : inside.npos;
        at != inside.npos) {
      *out++ = their_meanings[at];
      inside.remove_prefix(2);
      continue;
    }
    char32_t code = take_code_unit(inside);
    if (code - 0xD800 < 0x400) {
      const char32_t low = take_code_unit(inside) - 0xDC00;
      if (low >= 0x400) return nullptr;
      code = 0x10000 + ((code - 0xD800) << 10 | low);
    } else if (code > 0xFFFF || code - 0xDC00 < 0x400) {
      return nullptr;
    }
    out = write_character(out, code);
  }
  return out + inside.copy(out, inside.size());
}

size_t json_value_size(std::string_view text) {
  if (text.front() == '"') return end_of_string(text, 1);
  // With the bit 0x20 set, [ and ] are { and }.
  if ((text.front() | 0x20) != '{') {
    return std::min(text.size(), find_first(text, [](Lanes bytes) {
                      return (bytes == ',') | ((bytes | 0x20) == '}');
                    }));
  }
  size_t at = 1;
  for (size_t depth = 1; depth > 0;) {
    at += find_first(text.substr(at), [](Lanes bytes) {
      return (bytes == '"') | ((bytes | 0x20) == '{') | ((bytes | 0x20) == '}');
    });
    const char found = text[at++];
    if (found == '"') {
      at = end_of_string(text, at);
    } else {
      (found | 0x20) == '{' ? ++depth : --depth;
    }
  }
  return at;
}

Field json_field(std::string_view json, Arena& arena) {
  if (json.front() == 'n') return Field(FieldKind::null);
  if (json.front() != '"') return Field(json, FieldKind::literal);
  const std::string_view inside = json.substr(1, json.size() - 2);
  if (!holds_any(inside, [](Lanes bytes) { return bytes == '\\'; })) return Field(inside);
  return Field(arena.keep(unescape_json(arena.room(inside.size()), inside)));
}

}  // namespace mrclean
