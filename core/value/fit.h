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

// What a year of two digits has left open. Whoever reads a column counts these, and the job stops.
enum class Doubt : uint8_t {
  none,
  century,  // 55 may be 1955 or 2055
  order,    // the column was guessed to be day-first, but 17/03/25 may begin with its year
};

// Some rows of a batch, of which only the first is remembered.
struct RowCount {
  uint32_t count = 0;
  Row first = 0;

  void add_if(bool holds, Row row) {
    first = count == 0 || (holds && row < first) ? row : first;
    count += holds;
  }
};

// How the values in some rows of a column fit the two readings.
struct Fits {
  uint32_t values = 0;  // that are not null
  uint32_t readable = 0;
  uint32_t only_this = 0;
  RowCount only_other{};
  RowCount both{};
  // These count dates that the first rows have made day-first: those whose order matters, and those
  // that fit only so. Such a date is never in `both`.
  uint32_t day_first = 0;
  uint32_t only_day_first = 0;
  // See Doubt.
  RowCount open_century{};
  RowCount open_order{};

  void count(Fit fit, Row row) {
    only_this += fit == Fit::only_this;
    both.add_if(fit == Fit::both, row);
    if (fit == Fit::only_other) only_other.add_if(true, row);
  }
  template <typename Time>
  void count_doubt(const Time& time, Row row) {
    if (time.null || time.value.doubt == Doubt::none) [[likely]]
      return;
    (time.value.doubt == Doubt::century ? open_century : open_order).add_if(true, row);
  }
};

}  // namespace mrclean
