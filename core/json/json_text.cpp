#include "core/json/json_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/characters.h"
#include "core/base/vector/lanes.h"

namespace mrclean {
namespace {

// Returns a table that maps each byte of `from` to the byte at its place in `to`, and others to 0.
constexpr std::array<char, 256> table_of(std::string_view from, std::string_view to) {
  std::array<char, 256> table{};
  for (size_t i = 0; i < from.size(); ++i) table[static_cast<unsigned char>(from[i])] = to[i];
  return table;
}

constexpr std::string_view escape_letters = "\"\\bfnrt/";
constexpr std::string_view escaped_bytes = "\"\\\b\f\n\r\t/";
constexpr auto byte_of_letter = table_of(escape_letters, escaped_bytes);
constexpr auto letter_of_byte = table_of(escaped_bytes, escape_letters);

// Any byte that is no hexadecimal digit has the value -1.
constexpr auto hex_values = [] {
  constexpr std::string_view lower = "0123456789abcdef";
  constexpr std::string_view upper = "0123456789ABCDEF";
  std::array<int8_t, 256> values{};
  values.fill(-1);
  for (size_t value = 0; value < lower.size(); ++value) {
    values[lower[value]] = static_cast<int8_t>(value);
    values[upper[value]] = static_cast<int8_t>(value);
  }
  return values;
}();

constexpr size_t unicode_escape_size = 6;  // \uXXXX

// UTF-16 spells a character past U+FFFF as two surrogates, each with ten bits of it.
constexpr char32_t last_code_unit = 0xFFFF;
constexpr char32_t first_high_surrogate = 0xD800;
constexpr char32_t first_low_surrogate = 0xDC00;
constexpr unsigned surrogate_bits = 10;

bool is_high_surrogate(char32_t unit) { return unit - first_high_surrogate < 1U << surrogate_bits; }
bool is_low_surrogate(char32_t unit) { return unit - first_low_surrogate < 1U << surrogate_bits; }

// Setting this bit turns [ into { and ] into }.
constexpr unsigned char brace_bit = 0x20;

// Each of these tests takes one character, or Lanes.
constexpr auto needs_escape = [](auto bytes) {
  return (bytes == '"') | (bytes == '\\') | (bytes < ' ');
};
constexpr auto is_backslash = [](auto bytes) { return bytes == '\\'; };
constexpr auto is_quote_or_backslash = [](auto bytes) { return (bytes == '"') | (bytes == '\\'); };
constexpr auto is_opening_bracket = [](auto bytes) { return (bytes | brace_bit) == '{'; };
constexpr auto is_closing_bracket = [](auto bytes) { return (bytes | brace_bit) == '}'; };

char* write_escape(char* out, char c) {
  const char letter = letter_of_byte[static_cast<unsigned char>(c)];
  if (letter == 0) return fmt::format_to(out, "\\u{:04X}", int{c});
  *out++ = '\\';
  *out++ = letter;
  return out;
}

// Takes \uXXXX off the text. Returns a code past last_code_unit if that is not there.
char32_t take_code_unit(std::string_view& text) {
  if (text.size() < unicode_escape_size || text[0] != '\\' || text[1] != 'u')
    return bad_json_escape;
  char32_t code = 0;
  // A bad digit sets all the high bits, and the digits after it do not clear them.
  for (const unsigned char digit : text.substr(2, 4))
    code = code << 4 | static_cast<char32_t>(hex_values[digit]);
  text.remove_prefix(unicode_escape_size);
  return code;
}

// Moves padded text to `out` up to the first byte that `stops`, and returns whether there is one.
// It may overwrite `padding` bytes after the copy.
template <typename Stops>
[[gnu::always_inline]] inline bool copy_until(std::string_view& text, char*& out, Stops stops) {
  constexpr size_t step = 2 * lane_count;
  while (true) {
    const auto first = load<Lanes>(text.data());
    const auto second = load<Lanes>(text.data() + lane_count);
    store(out, first);
    store(out + lane_count, second);
    const uint32_t bits = lane_bits(stops(first)) | lane_bits(stops(second)) << lane_count;
    if (bits != 0 || text.size() <= step) {
      const size_t size = std::min<size_t>(std::countr_zero(bits), text.size());
      out += size;
      text.remove_prefix(size);
      return !text.empty();
    }
    out += step;
    text.remove_prefix(step);
  }
}

// Moves the string that begins `text` to `out`, with only the escapes that it needs.
[[gnu::always_inline]] inline void move_string(std::string_view& text, char*& out) {
  text.remove_prefix(1);
  *out++ = '"';
  while (copy_until(text, out, is_quote_or_backslash) && text.front() == '\\') {
    const char32_t code = take_json_escape(text);
    out = needs_escape(code) != 0 ? write_escape(out, static_cast<char>(code))
                                  : write_character(out, code);
  }
  text.remove_prefix(1);
  *out++ = '"';
}

// Brings valid JSON into the canonical form, which is never longer.
std::string_view compact_json(std::string_view text, Arena& arena) {
  const auto is_quote_or_space = [](Lanes bytes) { return (bytes == '"') | (bytes <= ' '); };
  char* out = arena.room(text.size());
  while (copy_until(text, out, is_quote_or_space)) {
    if (text.front() == '"') {
      move_string(text, out);
    } else {
      text.remove_prefix(1);
    }
  }
  return arena.keep(out);
}

// `at` is just after an opening quote. Returns the place just after the closing one.
size_t end_of_string(std::string_view text, size_t at) {
  while (true) {
    at += find_first(text.substr(at), is_quote_or_backslash);
    assert(at < text.size());
    if (text[at] == '"') return at + 1;
    at += 2;  // the backslash, and the byte that it escapes
  }
}

}  // namespace

void append_json_string(Bytes& out, std::string_view text) {
  char* next = store(out.room(text.size() + 2), '"');
  while (copy_until(text, next, needs_escape)) {
    out.end_at(next);
    next = write_escape(out.room(text.size() + unicode_escape_size), text.front());
    text.remove_prefix(1);
  }
  out.end_at(store(next, '"'));
}

void append_json_value(Bytes& out, const Field& field) {
  if (field.is_string()) {
    append_json_string(out, field.text());
  } else if (field.kind < FieldKind::null) {
    out.append_padded(field.text());
  } else {
    out.append("null");
  }
}

void escape_controls_in_json(Bytes& json) {
  // Each control character past ASCII begins with one of these two bytes.
  const auto may_begin_control = [](Lanes bytes) { return (bytes == 0xC2) | (bytes == 0xE2); };
  if (json.empty() || !holds_any(json.view(), may_begin_control)) return;
  Bytes escaped;
  for (std::string_view rest = json.view(); !rest.empty();) {
    const std::string_view plain = rest.substr(0, find_first(rest, may_begin_control));
    escaped.append(plain);
    rest.remove_prefix(plain.size());
    if (rest.empty()) break;
    const char* start = rest.data();
    const char32_t code = take_character(rest);
    if (is_control(code)) {
      escaped.append(fmt::format("\\u{:04X}", static_cast<uint32_t>(code)));
    } else {
      escaped.append({start, rest.data()});
    }
  }
  json.swap(escaped);
}

char32_t take_json_escape(std::string_view& text) {
  const char byte = text.size() > 1 ? byte_of_letter[static_cast<unsigned char>(text[1])] : '\0';
  if (byte != 0) {
    text.remove_prefix(2);
    return byte;
  }
  const char32_t first = take_code_unit(text);
  if (first > last_code_unit || is_low_surrogate(first)) return bad_json_escape;
  if (!is_high_surrogate(first)) return first;
  const char32_t second = take_code_unit(text);
  if (!is_low_surrogate(second)) return bad_json_escape;
  const char32_t high_bits = first - first_high_surrogate;
  const char32_t low_bits = second - first_low_surrogate;
  return last_code_unit + 1 + (high_bits << surrogate_bits | low_bits);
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
  return Field(raw.is_string() ? unescape_json(raw.text(), arena) : compact_json(raw.text(), arena),
               raw.kind);
}

size_t json_value_size(std::string_view text) {
  assert(!text.empty());
  if (text.front() == '"') return end_of_string(text, 1);
  if (!is_opening_bracket(text.front())) {
    const auto ends_scalar = [](Lanes bytes) { return (bytes == ',') | is_closing_bracket(bytes); };
    return std::min(text.size(), find_first(text, ends_scalar));
  }
  const auto is_quote_or_bracket = [](Lanes bytes) {
    return (bytes == '"') | is_opening_bracket(bytes) | is_closing_bracket(bytes);
  };
  size_t at = 1;
  for (size_t depth = 1; depth > 0;) {
    at += find_first(text.substr(at), is_quote_or_bracket);
    assert(at < text.size());
    const char found = text[at];
    ++at;
    if (found == '"') {
      at = end_of_string(text, at);
    } else if (is_opening_bracket(found)) {
      ++depth;
    } else {
      --depth;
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
