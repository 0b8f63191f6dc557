#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/value/time.h"

namespace mrclean {

// What a text looks like. All text is padded, and all but that of has_invisible is trimmed.

// No-break, full-width and zero-width spaces, control characters other than tabs and line ends, and
// U+FFFD.
bool has_invisible(std::string_view text);

bool is_like_email(std::string_view text);

// Words such as ? and unknown, in any case.
bool is_placeholder(std::string_view text);
// Those of them that may well be a value of a column of text, such as none.
bool is_placeholder_only_among_values(std::string_view text);

// With 9 for each digit, A for a capital, a for another letter and x for a character past ASCII. An
// address of e-mail is @. Text that is long is empty, as all such are of one shape.
inline constexpr size_t longest_shape = 32;
std::string_view shape_of(std::string_view text, std::array<char, longest_shape>& room);

// Of a short text with digits: its bytes, with a 9 for each digit. Texts of one form have the same
// shape and unit. A leading zero is part of the form, and a text with an exponent has none.
inline std::optional<Lanes> form_of_code(std::string_view text) {
  if (text.size() >= lane_count) return std::nullopt;
  const Lanes lanes{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const auto size = static_cast<unsigned char>(text.size());
  const Lanes bytes = lanes < size ? load<Lanes>(text.data()) : Lanes{} + size;
  const LaneFlags are_digits = bytes - '0' <= 9;
  const uint32_t digits = lane_bits(are_digits);
  const bool has_zero_first = (lane_bits(bytes == '0') & digits & -digits) != 0;
  if (digits == 0 || (lane_bits((bytes | 0x20) == 'e') & digits << 1) != 0) return std::nullopt;
  Lanes form = are_digits ? Lanes{} + '9' : bytes;
  return form + (lanes == 15 ? Lanes{} + static_cast<unsigned char>(16 * has_zero_first) : Lanes{});
}

// Reads 31-1-2024 and 1-31-2024, which a job takes only by a pattern, as if they had slashes.
bool parse_dashed_time(std::string_view text, TimeSpelling spelling, CivilTime& out, Fit& fit);

// How a time is written, but for its padding, seconds, fraction and zone.
struct TimeStyle {
  enum class Date : uint8_t { iso, year_first, slashes, dots, dashes, day_and_name, name_first };
  enum class Clock : uint8_t { none, after_space, after_t, half_day };
  static constexpr size_t count = 7 * 4;

  Date date;
  Clock clock;

  size_t index() const { return static_cast<size_t>(date) * 4 + static_cast<size_t>(clock); }
  static TimeStyle at(size_t index) {
    return {static_cast<Date>(index / 4), static_cast<Clock>(index % 4)};
  }
};
TimeStyle style_of_time(std::string_view text);
// Whether a time's year has only two digits.
bool has_short_year(std::string_view text);

}  // namespace mrclean
