#pragma once

#include <array>
#include <string_view>

#include "core/value/decimal.h"
#include "core/value/fit.h"

namespace mrclean {

// As parse_decimal, but the digits may be grouped: 1,234,567.5, 1 234 567.5, 1'234.5 and 12,34,567,
// or with the other mark 1.234.567,5.
NumberStatus parse_number(std::string_view text, char mark, Decimal& out);

inline char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

// How text that is, or is not, a number under `mark` fits the two marks.
Fit fit_of_number(std::string_view text, char mark, bool is_number);

// Rules out most other text at a glance.
inline bool may_begin_number(char c) {
  constexpr auto leads = [] {
    std::array<bool, 256> all{};
    for (const unsigned char lead : std::string_view("0123456789+-., \t\r\n\xC2\xE2\xE3\xEF")) all[lead] = true;
    return all;
  }();
  return leads[static_cast<unsigned char>(c)];
}

}  // namespace mrclean
