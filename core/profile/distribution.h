#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "core/profile/extremes.h"
#include "core/profile/histogram.h"
#include "core/profile/row_selection.h"

namespace mrclean {

// Unix seconds, and the offset of the clock that showed them.
using Instant = std::pair<int64_t, int32_t>;

// The least and the greatest of some values, exactly, and their histogram and extremes as doubles.
template <typename Value>
struct Distribution {
  template <typename Comparable>
  void include(const Comparable& value) {
    if (!least || value < *least) least = value;
    if (!greatest || value > *greatest) greatest = value;
  }

  // `numbers` is indexed by Row, and `value_of(row)` gives the exact value that a number stands
  // for.
  template <typename ValueOf>
  void add(const WeightedValues& values, Rows rows, const double* numbers, ValueOf value_of) {
    const Interval added = histogram.add(values, rows, numbers);
    const auto add_extremes = [&](Extremes& extremes, double sign) {
      const RowSelection wanted =
          select_rows(rows, [&](Row row) { return extremes.wants(sign * numbers[row]); });
      for (const Row row : wanted) include(value_of(row));
      extremes.add(values, wanted, numbers, sign);
    };
    if (highs.wants(added.high)) add_extremes(highs, 1);
    if (lows.wants(-added.low)) add_extremes(lows, -1);
  }

  void merge(const Distribution& other) {
    if (other.least) include(*other.least);
    if (other.greatest) include(*other.greatest);
    histogram.merge(other.histogram);
    highs.merge(other.highs.entries());
    lows.merge(other.lows.entries());
  }

  std::optional<Value> least;
  std::optional<Value> greatest;
  Histogram histogram;
  Extremes highs;
  Extremes lows;  // negated
};

}  // namespace mrclean
