#include "core/profile/histogram.h"

#include <algorithm>
#include <cmath>

namespace mrclean {
namespace {

// Below this, a double holds every bin's number exactly.
constexpr double bin_number_limit = 0x1p52;

// Rounds down without std::floor, which is a call on the baseline of x86-64.
int64_t bin_of(double number, double bins_per_unit) {
  const double scaled = number * bins_per_unit;
  const auto truncated = static_cast<int64_t>(scaled);
  return truncated - (static_cast<double>(truncated) > scaled);
}

size_t ring_index(int64_t bin) { return static_cast<size_t>(bin) % Histogram::most_bins; }

bool fits_bins(Interval interval, double bins_per_unit) {
  const double low = interval.low * bins_per_unit;
  const double high = interval.high * bins_per_unit;
  return std::max(-low, high) < bin_number_limit &&
         std::floor(high) - std::floor(low) < Histogram::most_bins;
}

}  // namespace

Interval Histogram::add(const WeightedValues& values, Rows rows, const double* numbers) {
  Interval added;
  for (const Row row : rows) {
    added.low = std::min(added.low, numbers[row]);
    added.high = std::max(added.high, numbers[row]);
  }
  if (added.empty()) return added;
  cover(added, bins_per_unit_);

  const double bins_per_unit = bins_per_unit_;
  const uint64_t* weights = values.weights;
  for (const Row row : rows) ring_[ring_index(bin_of(numbers[row], bins_per_unit))] += weights[row];
  return added;
}

void Histogram::double_width() {
  if (!interval_.empty()) {
    Ring wider{};
    const int64_t last = bin_of(interval_.high, bins_per_unit_);
    for (int64_t bin = bin_of(interval_.low, bins_per_unit_); bin <= last; ++bin)
      wider[ring_index(bin >> 1)] += ring_[ring_index(bin)];
    ring_ = wider;
  }
  bins_per_unit_ /= 2;
}

void Histogram::cover(Interval added, double most_bins_per_unit) {
  const Interval both{std::min(added.low, interval_.low), std::max(added.high, interval_.high)};
  if (both.empty()) return;
  while (bins_per_unit_ > most_bins_per_unit || !fits_bins(both, bins_per_unit_)) double_width();
  interval_ = both;
}

void Histogram::merge(Histogram other) {
  cover(other.interval_, other.bins_per_unit_);
  other.cover(interval_, bins_per_unit_);
  for (size_t i = 0; i < most_bins; ++i) ring_[i] += other.ring_[i];
}

std::vector<uint64_t> Histogram::counts() const {
  std::vector<uint64_t> counts;
  if (interval_.empty()) return counts;
  const int64_t last = bin_of(interval_.high, bins_per_unit_);
  for (int64_t bin = bin_of(interval_.low, bins_per_unit_); bin <= last; ++bin)
    counts.push_back(ring_[ring_index(bin)]);
  return counts;
}

double Histogram::start() const {
  return static_cast<double>(bin_of(interval_.low, bins_per_unit_)) / bins_per_unit_;
}

}  // namespace mrclean
