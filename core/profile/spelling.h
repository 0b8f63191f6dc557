#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <string_view>

#include "core/base/vector/lanes.h"
#include "core/value/number_text.h"
#include "core/value/time.h"

// Tests of what a text looks like. All text here is padded, and all but that of has_invisible() is
// trimmed.
namespace mrclean {

// A bit for each of the text's first bytes that `matches` (Lanes to LaneFlags) holds for.
template <typename Matches>
[[gnu::always_inline]] inline uint32_t byte_mask(std::string_view text, Matches matches) {
  const uint32_t bits = matching_bytes(text.data(), matches);
  return bits &
         static_cast<uint32_t>((uint64_t{1} << std::min(text.size(), usual_field_reach)) - 1);
}

// Gives the answer of holds_any(), whose branch on a size of 16 bytes names and addresses would
// often mispredict.
template <typename Matches>
[[gnu::always_inline]] inline bool holds_byte(std::string_view text, Matches matches) {
  if (text.size() > usual_field_reach) return find_first(text, matches) < text.size();
  return byte_mask(text, matches) != 0;
}

// Narrows may_be_number(), which lets through times and addresses, by the bytes that no number has.
// Without that, a table of 30 columns from a data portal takes 17% longer.
inline bool is_like_number(std::string_view text) {
  const auto is_foreign = [](Lanes bytes) {
    const LaneFlags are_past_digits = bytes - ':' <= '~' - ':';
    return (are_past_digits & (bytes != 'e') & (bytes != 'E')) | (bytes == '/');
  };
  return may_be_number(text) && !holds_any(text, is_foreign);
}

// Narrows may_be_time(), which lets through the number of a house, by what follows the first
// digits. Without that, a column of addresses takes 20% longer.
inline bool is_like_time(std::string_view text) {
  if (!may_be_time(text)) return false;
  const size_t digits = find_first(text, [](Lanes bytes) { return bytes - '0' > 9; });
  if (digits == 0 || digits >= text.size() || text[digits] != ' ') return true;
  // After a day and a space, a date goes on like one that begins with its month.
  return may_be_time(text.substr(digits + 1));
}

// Rules out text with no digit, and a list of numbers such as a pair of coordinates. Without the
// second, a table of coordinates takes 13% longer.
bool may_hold_one_number(std::string_view text);

// Whether the text has a no-break, full-width or zero-width space, a control character other than a
// tab or a line end, a soft hyphen, or U+FFFD.
bool has_invisible(std::string_view text);

bool is_like_email(std::string_view text);

// Whether the text is a word such as ? or unknown, in any case, that stands for no value.
bool is_placeholder(std::string_view text);
// Whether it is a placeholder, such as none, that may well be a real value in a column of text.
bool is_ambiguous_placeholder(std::string_view text);

// A text's shape has 9 for each digit, A for a capital, a for another letter and x for a character
// past ASCII. All longer texts have the empty shape. The result is a view of `room`.
inline constexpr size_t longest_shape = 32;
std::string_view shape_of(std::string_view text, std::array<char, longest_shape>& room);
// The one shape that stands for all addresses of e-mail.
inline constexpr std::string_view email_shape = "@";

// Reads 31-1-24 and 1-31-24, which a job takes only by a pattern, as if they had slashes.
bool parse_dashed_time(std::string_view text, TimeSpelling spelling, CivilTime& out, Fit& fit);

// How a time is written, but for its padding, seconds, fraction and zone.
struct TimeStyle {
  enum class Date : uint8_t { iso, year_first, slashes, dots, dashes, day_and_name, name_first };
  enum class Clock : uint8_t { none, after_space, after_t, half_day };
  static constexpr size_t date_count = static_cast<size_t>(Date::name_first) + 1;
  static constexpr size_t clock_count = static_cast<size_t>(Clock::half_day) + 1;
  static constexpr size_t count = date_count * clock_count;

  Date date;
  Clock clock;

  bool has_year_first() const { return date == Date::iso || date == Date::year_first; }
  size_t index() const {
    return static_cast<size_t>(date) * clock_count + static_cast<size_t>(clock);
  }
  static TimeStyle at(size_t index) {
    assert(index < count);
    return {static_cast<Date>(index / clock_count), static_cast<Clock>(index % clock_count)};
  }
};

// Both take the text of a time.
TimeStyle style_of_time(std::string_view text);
bool has_short_year(std::string_view text);

}  // namespace mrclean
