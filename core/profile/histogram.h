#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace mrclean {

// Exact counts in bins that begin at multiples of their width, which is the least power of two that
// spans the values. Such bins nest, so the result does not depend on the order of the values.
class Histogram {
 public:
  static constexpr size_t most_bins = 16;

  // The value must be zero, or between 1e-150 and 1e150 in size.
  void add(double value, uint64_t count) {
    if (value < low_ || value > high_) [[unlikely]] {
      span(value, value, per_unit_);
    }
    ring_[place(bin_of(value))] += count;
  }
  void merge(Histogram other);
  // Leaves no bin narrower than 1, so that whole numbers show no gaps.
  void widen_to_units() { span(low_, high_, 1); }

  // From the least value's bin to the greatest's. The figures below need it not to be empty.
  std::vector<uint64_t> counts() const;
  double start() const { return static_cast<double>(bin_of(low_)) / per_unit_; }
  double width() const { return 1 / per_unit_; }
  double low() const { return low_; }
  double high() const { return high_; }

 private:
  static size_t place(int64_t bin) { return static_cast<size_t>(bin) % most_bins; }
  int64_t bin_of(double value) const {
    const double scaled = value * per_unit_;
    const auto bin = static_cast<int64_t>(scaled);
    return bin - (static_cast<double>(bin) > scaled);
  }
  bool empty() const { return low_ > high_; }
  void span(double low, double high, double most_per_unit);

  double low_ = std::numeric_limits<double>::max();
  double high_ = std::numeric_limits<double>::lowest();
  double per_unit_ = 0x1p40;  // bins
  std::array<uint64_t, most_bins> ring_{};
};

}  // namespace mrclean
