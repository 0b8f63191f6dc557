#pragma once

#include <cassert>
#include <cstddef>
#include <string_view>

// These functions take UTF-8 text by code points. They are safe on invalid UTF-8 too, though what
// they count in it means little.
namespace mrclean {

inline constexpr unsigned char last_ascii_byte = 0x7F;
inline constexpr char32_t last_unicode_code = 0x10FFFF;
inline constexpr size_t longest_utf8_character = 4;
inline constexpr char32_t not_utf8 = 0xFFFD;  // the replacement character

inline bool is_ascii_code(char32_t code) { return code <= last_ascii_byte; }
inline bool begins_character(char c) { return (c & 0xC0) != 0x80; }

// Takes the first character off text that is not empty. If the first byte begins none, it takes
// that byte and returns not_utf8.
char32_t take_character(std::string_view& text);
// Writes at most longest_utf8_character bytes, and returns their end.
char* write_character(char* out, char32_t code);

size_t count_characters(std::string_view text);
// Returns all of `text` if it has no more than `count` characters.
std::string_view first_characters(std::string_view text, size_t count);

// Returns the text without its last character, if that was cut short.
std::string_view whole_characters(std::string_view text);
// Counts the columns that a terminal gives the text: two for a Chinese character, none for an
// accent.
size_t display_width(std::string_view text);

// Tells whether a character would move a terminal's cursor, or reorder what is shown.
inline bool is_control(char32_t code) {
  return code < ' ' ||                          // the C0 controls
         (code >= 0x7F && code < 0xA0) ||       // DEL and the C1 controls
         (code >= 0x2028 && code <= 0x202E) ||  // line separators and directional overrides
         (code >= 0x2066 && code <= 0x2069);    // directional isolates
}

// Tells whether a character is a letter, a mark or a number, in any script.
bool is_alphanumeric_code(char32_t code);

// White space is what Unicode calls so, and also the zero-width space and U+FEFF.
bool is_white_space(char32_t code);
// Trims white space by decoding characters. It is the plain twin of trim_white_space().
std::string_view without_white_space(std::string_view text);

// Trims white space. For most text, the bytes at its ends show that there is none.
inline std::string_view trim_white_space(std::string_view text) {
  const auto is_visible_ascii = [](unsigned char c) { return c >= '!' && c <= last_ascii_byte; };
  // Each white space past ASCII takes two or three bytes, and begins with one of these.
  const auto may_begin_space = [](unsigned char c) {
    return c == 0xC2 || (c >= 0xE1 && c <= 0xE3) || c == 0xEF;
  };
  const size_t size = text.size();
  if (size == 0) return text;
  const auto first = static_cast<unsigned char>(text.front());
  const auto last = static_cast<unsigned char>(text.back());
  if (is_visible_ascii(first) && is_visible_ascii(last)) [[likely]]
    return text;
  const bool is_trimmed = size >= 3 && first > ' ' && last > ' ' && !may_begin_space(first) &&
                          !may_begin_space(text[size - 2]) && !may_begin_space(text[size - 3]);
  return is_trimmed ? text : without_white_space(text);
}

inline size_t start_of_last_character(std::string_view text) {
  assert(!text.empty());
  size_t start = text.size() - 1;
  while (start > 0 && !begins_character(text[start])) --start;
  return start;
}

// Returns the text without the characters at either end for which `unwanted(code)` holds.
template <typename Unwanted>
std::string_view trim_characters(std::string_view text, Unwanted unwanted) {
  while (!text.empty()) {
    std::string_view rest = text;
    if (!unwanted(take_character(rest))) break;
    text = rest;
  }
  while (!text.empty()) {
    std::string_view last = text.substr(start_of_last_character(text));
    const size_t size = last.size();
    if (!unwanted(take_character(last))) break;
    text.remove_suffix(size);
  }
  return text;
}

}  // namespace mrclean
