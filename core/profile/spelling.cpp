#include "core/profile/spelling.h"

#include <algorithm>

#include "core/base/characters.h"

namespace mrclean {
namespace {

bool is_among(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return std::ranges::equal(text, word, {}, to_lower); });
}

constexpr auto shapes_of_bytes = [] {
  std::array<char, 256> shapes{};
  for (int c = 0; c < 256; ++c) {
    shapes[c] = c >= '0' && c <= '9'   ? '9'
                : c >= 'A' && c <= 'Z' ? 'A'
                : c >= 'a' && c <= 'z' ? 'a'
                : c >= 0xC0            ? 'x'
                : c >= 0x80            ? '\0'
                                       : static_cast<char>(c);
  }
  return shapes;
}();

}  // namespace

bool is_like_email(std::string_view text) {
  const size_t at = find_first(text, [](Lanes bytes) { return (bytes == '@') | (bytes == ' '); });
  if (at == 0 || at >= text.size() || text[at] != '@') return false;
  const std::string_view domain = text.substr(at + 1);
  return find_first(domain, [](Lanes bytes) { return bytes == '.'; }) + 1 < domain.size() &&
         !holds_any(domain, [](Lanes bytes) {
           return (bytes == ' ') | (bytes == '@') | (bytes == ',') | (bytes == ';');
         });
}

bool has_invisible(std::string_view text) {
  const auto may_begin = [](Lanes bytes) {
    return (bytes < ' ') | (bytes == 0x7F) | (bytes == 0xC2) | (bytes - 0xE2 < 2) | (bytes == 0xEF);
  };
  for (size_t at = 0; (at = find_first(text, may_begin)) < text.size();) {
    text.remove_prefix(at);
    const char32_t code = take_character(text);
    if (code == '\t' || code == '\n' || code == '\r') continue;
    if (is_control(code) || is_white_space(code) || code == 0xFFFD || code == 0xAD ||
        code == 0x2060)
      return true;
  }
  return false;
}

bool is_placeholder_only_among_values(std::string_view text) {
  return is_among(text, {"na", "null", "none", "nil", "missing", "tbd", "n/d", "无", "暂无"}) ||
         text == "Nan";
}

bool is_placeholder(std::string_view text) {
  constexpr size_t longest = 10;
  const auto is_mark = [&](char mark) {
    return text.size() <= 4 && text.find_first_not_of(mark) == text.npos;
  };
  if (text.size() > longest) return false;
  if (holds_any(text, [](Lanes bytes) { return bytes - '0' <= 9; })) return text == "0000-00-00";
  return is_mark('?') || is_mark('-') || is_placeholder_only_among_values(text) ||
         is_among(text, {".", "\\n", "nan", "nat", "unknown", "undefined", "n.a.", "n/a", "#n/a",
                         "(null)", "<null>", "<na>", "—", "–", "未知", "不详"});
}

std::string_view shape_of(std::string_view text, std::array<char, longest_shape>& room) {
  if (is_like_email(text)) return "@";
  if (text.size() > room.size()) return "";
  size_t size = 0;
  for (const char c : text)
    size += (room[size] = shapes_of_bytes[static_cast<unsigned char>(c)]) != 0;
  return {room.data(), size};
}

bool parse_dashed_time(std::string_view text, TimeSpelling spelling, CivilTime& out, Fit& fit) {
  const size_t first = text.find('-');
  const size_t second = text.find('-', first + 1);
  if (first > 2 || second > first + 3 || text.size() > 48 || !is_digit(text[0])) return false;
  std::string slashed(text);
  slashed[first] = slashed[second] = '/';
  return parse_time(slashed, spelling, out, fit);
}

bool has_short_year(std::string_view text) {
  const std::string_view date = text.substr(0, text.find(':'));
  return std::ranges::search_n(date, 4, true, {}, is_digit).empty();
}

TimeStyle style_of_time(std::string_view text) {
  using Date = TimeStyle::Date;
  using Clock = TimeStyle::Clock;
  const size_t digits = find_first(text, [](Lanes bytes) { return bytes - '0' > 9; });
  const char mark = text[digits];
  const Date date = digits == 4                   ? (mark == '-' ? Date::iso : Date::year_first)
                    : digits == 0                 ? Date::name_first
                    : !is_digit(text[digits + 1]) ? Date::day_and_name
                    : mark == '/'                 ? Date::slashes
                    : mark == '.'                 ? Date::dots
                                                  : Date::dashes;
  const size_t colon = find_first(text, [](Lanes bytes) { return bytes == ':'; });
  if (colon >= text.size()) return {date, Clock::none};
  if (to_lower(text.back()) == 'm') return {date, Clock::half_day};
  return {date,
          text[colon - 2] == 'T' || text[colon - 3] == 'T' ? Clock::after_t : Clock::after_space};
}

}  // namespace mrclean
