#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/field.h"

namespace mrclean {

// Estimates how many different hashes it was given (HyperLogLog) and how often each came
// (count-min). It holds only maxima and sums, which do not depend on the order of the hashes.
class Sketch {
 public:
  static constexpr size_t most_width = 4096;

  // `width` is a power of two: the number of counters in each row of the count-min table.
  explicit Sketch(size_t width);

  void add(uint64_t hash, uint64_t count);
  // Adds the hash of each row once. `hashes` is indexed by Row.
  void add(Rows rows, const uint64_t* hashes);
  // The other sketch must be as wide.
  void merge(const Sketch& other);

  double distinct() const;
  // The count of each hash, or 0 where it does not stand out from the noise of all the others.
  std::vector<uint64_t> counts(std::span<const uint64_t> hashes) const;

 private:
  size_t width_;
  std::vector<uint8_t> ranks_;  // HyperLogLog's registers
  std::vector<uint64_t> counters_;
};

}  // namespace mrclean
