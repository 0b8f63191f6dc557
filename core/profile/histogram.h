#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "core/profile/weighted_values.h"

namespace mrclean {

// The least and the greatest of some numbers. With no number, `low` is above `high`.
struct Interval {
  double low = std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::lowest();

  bool empty() const { return low > high; }
};

// Exact counts in bins that begin at multiples of their width, which is the least power of two that
// spans the numbers. Such bins nest, so the result does not depend on the order of the numbers.
// Bin n is kept at n modulo most_bins, so no count moves while the width stays the same.
class Histogram {
 public:
  static constexpr size_t most_bins = 16;

  // Adds the number of each row, and returns their interval. `numbers` is indexed by Row. Each must
  // be zero, or between 1e-150 and 1e150 in size.
  Interval add(const WeightedValues& values, Rows rows, const double* numbers);
  void merge(Histogram other);
  // Leaves no bin narrower than 1, so that whole numbers show no gaps.
  void widen_to_units() { cover(interval_, 1); }

  // The counts from the least number's bin to the greatest's.
  std::vector<uint64_t> counts() const;
  // These need the histogram not to be empty.
  double start() const;
  double width() const { return 1 / bins_per_unit_; }
  double low() const { return interval_.low; }
  double high() const { return interval_.high; }

 private:
  using Ring = std::array<uint64_t, most_bins>;
  static constexpr double finest_bins_per_unit = 0x1p40;

  // Widens the bins until they span `added` too, and are no finer than `most_bins_per_unit`.
  void cover(Interval added, double most_bins_per_unit);
  void double_width();

  Interval interval_;
  double bins_per_unit_ = finest_bins_per_unit;
  Ring ring_{};
};

}  // namespace mrclean
