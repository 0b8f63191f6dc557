#include "core/profile/sketch.h"

#include <cmath>
#include <numbers>
#include <numeric>

namespace mrclean {

void Sketch::merge(const Sketch& other) {
  for (size_t i = 0; i < ranks_.size(); ++i) ranks_[i] = std::max(ranks_[i], other.ranks_[i]);
  for (size_t i = 0; i < counters_.size(); ++i) counters_[i] += other.counters_[i];
}

// Ertl's estimator, which weighs the unused registers so that small counts need no other formula.
double Sketch::distinct() const {
  const auto size = static_cast<double>(ranks_.size());
  double sum = 0;
  for (const uint8_t rank : ranks_) sum += rank == 0 ? 0 : std::ldexp(1, -rank);
  double unused = static_cast<double>(std::ranges::count(ranks_, 0)) / size;
  sum += size * unused;
  for (int power = 0; power < 32; ++power) {
    unused *= unused;
    sum += size * std::ldexp(unused, power);
  }
  return size * size / (2 * std::numbers::ln2 * sum);
}

std::vector<uint64_t> Sketch::counts(std::span<const uint64_t> hashes) const {
  std::vector<uint64_t> sorted = counters_;
  std::ranges::sort(sorted);
  const uint64_t noise = sorted[sorted.size() / 2];
  const uint64_t mean = std::reduce(sorted.begin(), sorted.end()) / sorted.size();
  std::vector<uint64_t> counts;
  for (const uint64_t hash : hashes) {
    uint64_t least = UINT64_MAX;
    for (size_t row = 0; row < depth; ++row) least = std::min(least, counters_[place(hash, row)]);
    counts.push_back(least > noise + 4 * (mean + 1) ? least - noise : 0);
  }
  return counts;
}

}  // namespace mrclean
