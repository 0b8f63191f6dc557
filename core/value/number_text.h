#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "core/base/vector/lanes.h"
#include "core/value/decimal.h"
#include "core/value/fit.h"

namespace mrclean {

// Reads what parse_decimal reads, but the digits may be grouped: 1,234,567.5, 1 234 567.5, 1'234.5
// and 12,34,567, or with the other mark 1.234.567,5.
NumberStatus parse_number(std::string_view text, char mark, Decimal& out);

inline char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

// How padded text that is, or is not, a number under `mark` fits the two marks.
Fit fit_of_number(std::string_view text, char mark, bool is_number);

// The first bytes of digits, signs, marks and white space, in UTF-8.
inline constexpr auto number_leads = [] {
  std::array<bool, 256> all{};
  for (const unsigned char lead : std::string_view("0123456789+-., \t\r\n\xC2\xE2\xE3\xEF"))
    all[lead] = true;
  return all;
}();

inline bool may_begin_number(std::string_view text) {
  return !text.empty() && number_leads[static_cast<unsigned char>(text[0])];
}

// Rules out most other padded text at a glance. Dates and telephone numbers begin as numbers do,
// but have a hyphen after a digit.
inline bool may_be_number(std::string_view text) {
  if (!may_begin_number(text)) return false;
  const uint32_t hyphens =
      lane_bits((load<Lanes>(text.data()) - '0' <= 9) & (load<Lanes>(text.data() + 1) == '-'));
  return hyphens == 0 || static_cast<size_t>(std::countr_zero(hyphens)) + 1 >= text.size();
}

}  // namespace mrclean
