#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace mrclean {

// The system usually supplies fresh memory far more cheaply in large blocks. But where it must
// first compact them, or fetch them from a virtual machine's host, they cost several times as much
// as small ones. So this takes the kind that was last the quicker, and slowly forgets what the
// large kind cost. All threads may use it at once.
class BlockSizeChoice {
 public:
  // Calls `take` with whether it should use large blocks for its `size` bytes.
  template <typename Take>
  void time(size_t size, Take take) {
    const bool large = large_ <= small_;
    const auto before = std::chrono::steady_clock::now();
    take(large);
    const std::chrono::nanoseconds took = std::chrono::steady_clock::now() - before;
    std::atomic<int64_t>& cost = large ? large_ : small_;
    cost = (cost + took.count() * 1024 / static_cast<int64_t>(size)) / 2;
    if (!large) large_ -= large_ / 32;
  }

 private:
  // Microseconds for a mebibyte. The first guesses make it begin with large blocks.
  std::atomic<int64_t> large_ = 0;
  std::atomic<int64_t> small_ = 500;
};

}  // namespace mrclean
