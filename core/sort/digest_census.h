#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

namespace mrclean {

// Counts how often each digest comes among some entries, as long as few are different. Text has
// far fewer digests than its bits allow for, so this does the work of several passes by digits.
class DigestCensus {
 public:
  struct Kind {
    uint64_t digest;
    size_t cell;
  };
  static constexpr size_t too_many = SIZE_MAX;

  void start(size_t entries) {
    bits_ = std::min<size_t>(most_bits, std::bit_width(entries));
    std::fill_n(counts_.data(), size_t{1} << bits_, 0);
    kind_count_ = 0;
  }

  // Returns the digest's cell, or too_many. `earlier` is the number of calls since start().
  size_t count(uint64_t digest, size_t earlier) {
    const size_t cells = size_t{1} << bits_;
    size_t cell = digest * 0x9E3779B97F4A7C15 >> (64 - bits_);
    while (counts_[cell] != 0 && digests_[cell] != digest) cell = (cell + 1) & (cells - 1);
    if (counts_[cell]++ != 0) return cell;
    const bool none_repeats = earlier == kind_count_ && earlier == 64;
    if (none_repeats || kind_count_ == cells / 4) return too_many;
    digests_[cell] = digest;
    kinds_[kind_count_++] = {digest, cell};
    return cell;
  }

  std::span<const Kind> sorted_kinds() {
    const std::span kinds(kinds_.data(), kind_count_);
    std::ranges::sort(kinds, {}, &Kind::digest);
    return kinds;
  }
  // Once the counting is over, the caller may put what it likes in their place.
  uint32_t& count_in(size_t cell) { return counts_[cell]; }
  uint64_t digest_in(size_t cell) const { return digests_[cell]; }

 private:
  static constexpr size_t most_bits = 12;

  size_t bits_ = 0;
  size_t kind_count_ = 0;
  std::array<uint32_t, size_t{1} << most_bits> counts_;
  std::array<uint64_t, size_t{1} << most_bits> digests_;
  std::array<Kind, (size_t{1} << most_bits) / 4> kinds_;
};

}  // namespace mrclean
