#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace mrclean {

// Estimates how many different hashes it was given (HyperLogLog) and how often each came
// (count-min). It holds only maxima and sums, which do not depend on the order.
class Sketch {
 public:
  // `width` is a power of two up to 4096. It takes 48 bytes for each.
  explicit Sketch(size_t width)
      : width_(static_cast<uint32_t>(width)), ranks_(16 * width), counters_(depth * width) {}

  void add(uint64_t hash, uint64_t count) {
    uint8_t& rank = ranks_[hash & (ranks_.size() - 1)];
    rank = std::max(rank, static_cast<uint8_t>(std::countl_zero(hash | 0xFFFF) + 1));
#pragma GCC unroll 4
    for (size_t row = 0; row < depth; ++row) counters_[place(hash, row)] += count;
  }
  void merge(const Sketch& other);

  double distinct() const;
  // For each hash, or 0 where its count does not stand out from the noise of all the others.
  std::vector<uint64_t> counts(std::span<const uint64_t> hashes) const;

 private:
  static constexpr size_t depth = 4;

  size_t place(uint64_t hash, size_t row) const {
    return row * width_ + (hash >> 16 * row & (width_ - 1));
  }

  uint32_t width_;
  std::vector<uint8_t> ranks_;
  std::vector<uint64_t> counters_;
};

}  // namespace mrclean
