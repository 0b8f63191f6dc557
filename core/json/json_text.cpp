#include "core/json/json_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/characters.h"
#include "core/base/vector/lanes.h"

namespace mrclean {
namespace {

constexpr std::string_view short_escapes = "\"\\bfnrt/";
constexpr std::string_view their_meanings = "\"\\\b\f\n\r\t/";

// For each byte of `from` that of `to`, and 0 for the others.
constexpr std::array<char, 256> table_of(std::string_view from, std::string_view to) {
  std::array<char, 256> table{};
  for (size_t i = 0; i < from.size(); ++i) table[static_cast<unsigned char>(from[i])] = to[i];
  return table;
}
constexpr auto meanings = table_of(short_escapes, their_meanings);
constexpr auto escapes = table_of(their_meanings, short_escapes);
constexpr auto hex_values_from_1 = table_of(
    "0123456789abcdefABCDEF", "\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17\20\13\14\15\16\17\20");

constexpr auto is_special = [](auto bytes) {
  return (bytes == '"') | (bytes == '\\') | (bytes < ' ');
};
constexpr auto is_backslash = [](Lanes bytes) { return bytes == '\\'; };

char* write_escape(char* out, char c) {
  const char letter = escapes[static_cast<unsigned char>(c)];
  return letter != 0 ? store(store(out, '\\'), letter) : fmt::format_to(out, "\\u{:04X}", int{c});
}

// Takes \uXXXX off the text. Returns a code past 0xFFFF if that is not there.
char32_t take_code_unit(std::string_view& text) {
  if (text.size() < 6 || text[0] != '\\' || text[1] != 'u') return bad_json_escape;
  char32_t code = 0;
  for (const unsigned char digit : text.substr(2, 4))
    code = code << 4 | static_cast<char32_t>(hex_values_from_1[digit] - 1);
  text.remove_prefix(6);
  return code;
}

// Moves padded text to `out` up to the first byte that `stops`, and returns whether there is one.
// May write `padding` more.
template <typename Stops>
[[gnu::always_inline]] inline bool copy_until(std::string_view& text, char*& out, Stops stops) {
  for (;; text.remove_prefix(2 * lane_count), out += 2 * lane_count) {
    const auto first = load<Lanes>(text.data());
    const auto second = load<Lanes>(text.data() + lane_count);
    store(store(out, first), second);
    const uint32_t bits = lane_bits(stops(first)) | lane_bits(stops(second)) << lane_count;
    if (bits == 0 && text.size() > 2 * lane_count) continue;
    const size_t size = std::min<size_t>(std::countr_zero(bits), text.size());
    out += size;
    text.remove_prefix(size);
    return !text.empty();
  }
}

std::string_view compact_json(std::string_view text, Arena& arena) {
  char* out = arena.room(text.size());
  while (copy_until(text, out, [](Lanes bytes) { return (bytes == '"') | (bytes <= ' '); })) {
    if (text.front() == '"') {
      text.remove_prefix(1);
      *out++ = '"';
      while (copy_until(text, out, [](Lanes bytes) { return (bytes == '"') | (bytes == '\\'); }) &&
             text.front() == '\\') {
        const char32_t code = take_json_escape(text);
        out = is_special(code) != 0 ? write_escape(out, static_cast<char>(code))
                                    : write_character(out, code);
      }
      *out++ = '"';
    }
    text.remove_prefix(1);
  }
  return arena.keep(out);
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
  constexpr size_t longest_escape = 6;
  char* next = store(out.room(text.size() + 2), '"');
  while (copy_until(text, next, is_special)) {
    out.end_at(next);
    next = write_escape(out.room(text.size() + longest_escape), text.front());
    text.remove_prefix(1);
  }
  out.end_at(store(next, '"'));
}

void append_json_value(Bytes& out, const Field& field) {
  if (field.is_string()) return append_json_string(out, field.text());
  field.kind < FieldKind::null ? out.append_padded(field.text()) : out.append("null");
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

char32_t take_json_escape(std::string_view& text) {
  if (const char meaning = text.size() > 1 ? meanings[static_cast<unsigned char>(text[1])] : '\0') {
    text.remove_prefix(2);
    return meaning;
  }
  const char32_t code = take_code_unit(text);
  if (code - 0xD800 >= 0x400)
    return code > 0xFFFF || code - 0xDC00 < 0x400 ? bad_json_escape : code;
  const char32_t low = take_code_unit(text) - 0xDC00;
  return low < 0x400 ? 0x10000 + ((code - 0xD800) << 10 | low) : bad_json_escape;
}

std::string_view unescape_json(std::string_view inside, Arena& arena) {
  char* out = arena.room(inside.size());
  while (copy_until(inside, out, is_backslash)) {
    do {
      out = write_character(out, take_json_escape(inside));
    } while (inside.starts_with('\\'));
  }
  return arena.keep(out);
}

Field finish_json(const Field& raw, Arena& arena) {
  return Field((raw.is_string() ? unescape_json : compact_json)(raw.text(), arena), raw.kind);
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
  return Field(holds_any(inside, is_backslash) ? unescape_json(inside, arena) : inside);
}

}  // namespace mrclean
