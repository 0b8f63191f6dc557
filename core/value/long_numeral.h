#pragma once

#include <optional>
#include <string_view>

#include "core/base/number.h"
#include "core/value/fit.h"

namespace mrclean {

// A fast path of parse_number and fit_of_number, for the common numbers that are too long for
// Kernels::read_numerals or have grouped digits: -73.987654321098765 and 1,234,567.89. Returns how
// the padded text fits the two marks. Nothing means only that parse_number must decide.
std::optional<Fit> read_long_numeral(std::string_view text, char mark, Decimal& out);

}  // namespace mrclean
