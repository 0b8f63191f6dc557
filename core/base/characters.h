#pragma once

#include <cstddef>
#include <string_view>

// UTF-8 text by code points. Other bytes give some answer and do no harm.
namespace mrclean {

inline bool begins_character(char c) { return (c & 0xC0) != 0x80; }

// Takes the first character off text that is not empty. A byte that begins none gives not_utf8.
inline constexpr char32_t not_utf8 = 0xFFFD;
char32_t take_character(std::string_view& text);
char* write_character(char* out, char32_t code);

size_t count_characters(std::string_view text);
// All of `text` if it has no more than `count`.
std::string_view first_characters(std::string_view text, size_t count);

// Without the last character, if that was cut short.
std::string_view whole_characters(std::string_view text);
// The columns that a terminal gives it: two for a Chinese character, none for an accent.
size_t display_width(std::string_view text);

// Whether it would move a terminal's cursor, or reorder what is shown.
inline bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

// Unicode's white space, and the zero-width space and U+FEFF.
bool is_white_space(char32_t code);
std::string_view without_white_space(std::string_view text);

// The same, with a glance at both ends for the usual text.
inline std::string_view trim_white_space(std::string_view text) {
  const auto may_begin_space = [](unsigned char c) {
    return c == 0xC2 || c - 0xE1U < 3 || c == 0xEF;
  };
  const size_t size = text.size();
  if (size == 0) return text;
  const auto first = static_cast<unsigned char>(text.front());
  const auto last = static_cast<unsigned char>(text.back());
  if (first - 0x21U < 0x5F && last - 0x21U < 0x5F) [[likely]]
    return text;
  const bool is_bare = size >= 3 && first > ' ' && last > ' ' && !may_begin_space(first) &&
                       !may_begin_space(text[size - 2]) && !may_begin_space(text[size - 3]);
  return is_bare ? text : without_white_space(text);
}

// Where the last character of text that is not empty begins.
inline size_t start_of_last_character(std::string_view text) {
  size_t start = text.size() - 1;
  while (start > 0 && !begins_character(text[start])) --start;
  return start;
}

// Without the characters at either end that `unwanted(code)` holds for.
template <typename Unwanted>
std::string_view trim_characters(std::string_view text, Unwanted unwanted) {
  for (std::string_view rest = text; !rest.empty() && unwanted(take_character(rest));) text = rest;
  while (!text.empty()) {
    std::string_view last = text.substr(start_of_last_character(text));
    const size_t size = last.size();
    if (!unwanted(take_character(last))) break;
    text.remove_suffix(size);
  }
  return text;
}

}  // namespace mrclean
