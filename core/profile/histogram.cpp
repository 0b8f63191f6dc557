#include "core/profile/histogram.h"

#include <algorithm>
#include <cmath>

namespace mrclean {

void Histogram::span(double low, double high, double most_per_unit) {
  low = std::min(low, low_);
  high = std::max(high, high_);
  if (low > high) return;
  const auto fits = [&](double per_unit) {
    return per_unit <= most_per_unit && std::max(-low, high) * per_unit < 0x1p52 &&
           std::floor(high * per_unit) - std::floor(low * per_unit) < most_bins;
  };
  for (; !fits(per_unit_); per_unit_ /= 2) {
    if (empty()) continue;
    std::array<uint64_t, most_bins> wider{};
    for (int64_t bin = bin_of(low_); bin <= bin_of(high_); ++bin) {
      wider[place(bin >> 1)] += ring_[place(bin)];
    }
    ring_ = wider;
  }
  low_ = low;
  high_ = high;
}

void Histogram::merge(Histogram other) {
  span(other.low_, other.high_, other.per_unit_);
  other.span(low_, high_, per_unit_);
  for (size_t i = 0; i < most_bins; ++i) ring_[i] += other.ring_[i];
}

std::vector<uint64_t> Histogram::counts() const {
  std::vector<uint64_t> counts;
  if (empty()) return counts;
  for (int64_t bin = bin_of(low_); bin <= bin_of(high_); ++bin) counts.push_back(ring_[place(bin)]);
  return counts;
}

}  // namespace mrclean
