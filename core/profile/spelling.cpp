#include "core/profile/spelling.h"

#include <algorithm>

#include "core/base/characters.h"

namespace mrclean {
namespace {

constexpr auto are_digits = [](Lanes bytes) { return bytes - '0' <= 9; };
constexpr auto are_colons = [](Lanes bytes) { return bytes == ':'; };

// Words that stand for no value, in lower case. None has a digit, or is over ten bytes long.
constexpr auto sure_placeholders = std::to_array<std::string_view>(
    {"?",    "??",     "???",    "????", "-",       "--",        "---",  "----",
     ".",    "\\n",    "nan",    "nat",  "unknown", "undefined", "n.a.", "n/a",
     "#n/a", "(null)", "<null>", "<na>", "—",       "–",         "未知", "不详"});
constexpr auto ambiguous_placeholders = std::to_array<std::string_view>(
    {"na", "null", "none", "nil", "missing", "tbd", "n/d", "无", "暂无"});

bool is_among(std::string_view text, std::span<const std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return std::ranges::equal(text, word, {}, to_lower); });
}

// A byte that continues a character has no symbol.
constexpr char no_symbol = '\0';

constexpr char symbol_for(int byte) {
  constexpr int first_continuation = 0x80;
  constexpr int first_lead = 0xC0;
  if (byte >= '0' && byte <= '9') return '9';
  if (byte >= 'A' && byte <= 'Z') return 'A';
  if (byte >= 'a' && byte <= 'z') return 'a';
  if (byte >= first_lead) return 'x';
  if (byte >= first_continuation) return no_symbol;
  return static_cast<char>(byte);
}

constexpr auto symbols_by_byte = [] {
  std::array<char, 256> symbols{};
  for (int byte = 0; byte < std::ssize(symbols); ++byte) symbols[byte] = symbol_for(byte);
  return symbols;
}();

TimeStyle::Date style_of_date(std::string_view text) {
  using Date = TimeStyle::Date;
  constexpr size_t year_digits = 4;
  const auto digits = static_cast<size_t>(std::countr_one(byte_mask(text, are_digits)));
  const char separator = text[digits];
  if (digits == year_digits) return separator == '-' ? Date::iso : Date::year_first;
  if (digits == 0) return Date::name_first;
  if (!is_digit(text[digits + 1])) return Date::day_and_name;
  if (separator == '/') return Date::slashes;
  return separator == '.' ? Date::dots : Date::dashes;
}

TimeStyle::Clock style_of_clock(std::string_view text) {
  using Clock = TimeStyle::Clock;
  const size_t colon = find_first(text, are_colons);
  if (colon >= text.size()) return Clock::none;
  if (to_lower(text.back()) == 'm') return Clock::half_day;
  // The hour has one digit or two.
  return text[colon - 2] == 'T' || text[colon - 3] == 'T' ? Clock::after_t : Clock::after_space;
}

}  // namespace

bool may_hold_one_number(std::string_view text) {
  if (!holds_byte(text, are_digits)) return false;
  const uint32_t digits = byte_mask(text, are_digits);
  const uint32_t commas = byte_mask(text, [](Lanes bytes) { return bytes == ','; });
  const uint32_t spaces = byte_mask(text, [](Lanes bytes) { return bytes == ' '; });
  // A comma and a space end a number, so a digit after them begins a second one.
  const uint32_t list_gaps = digits << 2 & commas << 1 & spaces;
  return list_gaps == 0 || digits >> std::countr_zero(list_gaps) == 0;
}

bool is_like_email(std::string_view text) {
  const auto are_at_signs = [](Lanes bytes) { return bytes == '@'; };
  if (!holds_byte(text, are_at_signs)) return false;
  const size_t at = find_first(text, [](Lanes bytes) { return (bytes == '@') | (bytes == ' '); });
  if (at == 0 || text[at] != '@') return false;
  const std::string_view domain = text.substr(at + 1);
  const size_t dot = find_first(domain, [](Lanes bytes) { return bytes == '.'; });
  return dot + 1 < domain.size() && !holds_byte(domain, [](Lanes bytes) {
           return (bytes == ' ') | (bytes == '@') | (bytes == ',') | (bytes == ';');
         });
}

bool has_invisible(std::string_view text) {
  constexpr char32_t soft_hyphen = 0xAD;
  constexpr char32_t word_joiner = 0x2060;
  constexpr char32_t replacement_character = 0xFFFD;
  // In UTF-8, each invisible character begins with one of these bytes.
  const auto may_begin_invisible = [](Lanes bytes) {
    return (bytes < ' ') | (bytes == 0x7F) | (bytes == 0xC2) | (bytes == 0xE2) | (bytes == 0xE3) |
           (bytes == 0xEF);
  };
  while (true) {
    const size_t start = find_first(text, may_begin_invisible);
    if (start >= text.size()) return false;
    text.remove_prefix(start);
    const char32_t code = take_character(text);
    if (code == '\t' || code == '\n' || code == '\r') continue;
    if (is_control(code) || is_white_space(code) || code == replacement_character ||
        code == soft_hyphen || code == word_joiner)
      return true;
  }
}

bool is_ambiguous_placeholder(std::string_view text) {
  // Nan is a name, unlike nan and NaN.
  return is_among(text, ambiguous_placeholders) || text == "Nan";
}

bool is_placeholder(std::string_view text) {
  constexpr std::string_view zero_date = "0000-00-00";
  if (text.size() > zero_date.size()) return false;
  if (holds_any(text, are_digits)) return text == zero_date;
  return text.empty() || is_among(text, sure_placeholders) ||
         is_among(text, ambiguous_placeholders);
}

std::string_view shape_of(std::string_view text, std::array<char, longest_shape>& room) {
  if (text.size() > room.size()) return "";
  size_t size = 0;
  for (const char byte : text) {
    room[size] = symbols_by_byte[static_cast<unsigned char>(byte)];
    size += room[size] != no_symbol;
  }
  return {room.data(), size};
}

bool parse_dashed_time(std::string_view text, TimeSpelling spelling, CivilTime& out, Fit& fit) {
  constexpr size_t most_digits = 2;  // of a day or a month
  constexpr size_t longest_dashed_time = 48;
  const size_t first_dash = text.find('-');
  const size_t second_dash = text.find('-', first_dash + 1);
  if (first_dash > most_digits || second_dash > first_dash + 1 + most_digits ||
      text.size() > longest_dashed_time || !is_digit(text[0]))
    return false;
  Bytes slashed(text);
  slashed.data()[first_dash] = '/';
  slashed.data()[second_dash] = '/';
  return parse_time(slashed.view(), spelling, out, fit);
}

bool has_short_year(std::string_view text) {
  const std::string_view date = text.substr(0, find_first(text, are_colons));
  const uint32_t digits = byte_mask(date, are_digits);
  const bool has_four_digits_early = (digits & digits >> 1 & digits >> 2 & digits >> 3) != 0;
  return !has_four_digits_early && std::ranges::search_n(date, 4, true, {}, is_digit).empty();
}

TimeStyle style_of_time(std::string_view text) {
  return {style_of_date(text), style_of_clock(text)};
}

}  // namespace mrclean
