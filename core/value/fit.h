#pragma once

#include <cstdint>

#include "core/base/field.h"

namespace mrclean {

// How a value fits the two ways of reading it: with a decimal point or comma, or with the month or
// the day first. `plain` is all else: both ways agree, or neither works.
enum class Fit : uint8_t { plain, only_this, only_other, both };

inline Fit fit_of(bool fits_this, bool fits_other) {
  return static_cast<Fit>(static_cast<int>(fits_this) + 2 * static_cast<int>(fits_other));
}

// Of the values in some rows of a column.
struct Fits {
  uint32_t values = 0;  // that are not null
  uint32_t readable = 0;
  uint32_t only_this = 0;
  uint32_t only_other = 0;
  uint32_t both = 0;
  Row first_other = 0;
  Row first_both = 0;

  // Rows must come in order.
  void count(Fit fit, Row row) {
    only_this += fit == Fit::only_this;
    first_both = both == 0 ? row : first_both;
    both += fit == Fit::both;
    if (fit == Fit::only_other && only_other++ == 0) first_other = row;
  }
};

}  // namespace mrclean
