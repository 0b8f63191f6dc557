#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "core/profile/weighted_values.h"

namespace mrclean {

// The few greatest of some numbers, each with its exact count and its first case. Negated numbers
// give the least. The order in which they come does not matter.
class Extremes {
 public:
  static constexpr size_t limit = 64;

  struct Entry {
    double value;
    uint64_t count;
    RowPlace first;
    std::array<char, 31> text;  // the start of the first case; this size leaves no padding
    uint8_t size;

    Cases cases() const { return {count, first, {text.data(), size}}; }
  };

  // Whether the number could be among the greatest.
  bool wants(double value) const { return value >= threshold_; }
  // Adds `sign` times the number of each row. `numbers` is indexed by Row.
  void add(const WeightedValues& values, Rows rows, const double* numbers, double sign);
  // `others` has the greatest first.
  void merge(std::span<const Entry> others);
  // The greatest comes first.
  std::span<const Entry> entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
  double threshold_ = std::numeric_limits<double>::lowest();
};

}  // namespace mrclean
