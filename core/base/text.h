#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mrclean {

inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

inline bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
inline bool is_letter(char c) { return static_cast<unsigned char>((c | 0x20) - 'a') < 26; }
inline bool is_sign(char c) { return c == '+' || c == '-'; }
inline bool is_space(char c) { return c == ' ' || c == '\t'; }
inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }
inline char to_lower(char c) { return is_letter(c) ? static_cast<char>(c | 0x20) : c; }

// Returns the text without the spaces and tabs around it.
inline std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

inline bool is_blank(std::string_view text) { return trim(text).empty(); }

inline bool begins_with_digit(std::string_view text) {
  return !trim(text).empty() && is_digit(trim(text).front());
}

bool is_utf8(std::string_view text);

// Removes the first line and its end (LF, CRLF or CR) from `text`, and returns the line.
std::string_view take_line(std::string_view& text);
size_t count_line_ends(std::string_view padded);

std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

// Makes text safe for a terminal. Control characters, direction overrides and bytes that are not
// UTF-8 become \xHH.
std::string printable(std::string_view text);
// Makes each line printable, and keeps the line feeds between them.
std::string printable_lines(std::string_view text);
// Shows a user's value in a message: in single quotes, on one line, and cut if it is long.
std::string in_quotes(std::string_view text);

// Counts the insertions, deletions, replacements and swaps of neighbours that turn one text into
// the other. It goes by bytes, and ignores the case of ASCII letters.
size_t edit_distance(std::string_view a, std::string_view b);
// Returns the candidate that `name` is likely a misspelling of, or an empty string.
std::string nearest_name(std::string_view name, std::span<const std::string> candidates);

inline std::string_view without_line_end(std::string_view record) {
  if (record.ends_with('\n')) record.remove_suffix(1);
  if (record.ends_with('\r')) record.remove_suffix(1);
  return record;
}

}  // namespace mrclean
