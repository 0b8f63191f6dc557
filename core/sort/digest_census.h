#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdint>
#include <span>

namespace mrclean {

// A small hash table that counts how often each digest comes among some entries, as long as few are
// different. Text has far fewer digests than its bits allow for, so one pass through this table
// does the work of several passes by digits. It takes 4% to 14% off a sort by text.
class DigestCensus {
 public:
  struct Distinct {
    uint64_t digest;
    size_t bucket;
  };
  static constexpr size_t too_many = SIZE_MAX;

  void start(size_t entries) {
    assert(entries >= buckets_for_each_digest);
    bits_ = std::min<size_t>(most_bits, std::bit_width(entries));
    std::fill_n(counts_.data(), size_t{1} << bits_, 0);
    distinct_count_ = 0;
  }

  // Returns the digest's bucket, or too_many. `earlier` is the number of calls since start().
  size_t count(uint64_t digest, size_t earlier) {
    constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;  // for Fibonacci hashing
    constexpr size_t sample_size = 64;
    const size_t buckets = size_t{1} << bits_;
    size_t bucket = digest * golden_ratio >> (64 - bits_);
    while (counts_[bucket] != 0 && digests_[bucket] != digest)
      bucket = (bucket + 1) & (buckets - 1);
    ++counts_[bucket];
    if (counts_[bucket] > 1) return bucket;
    const bool sample_has_no_repeat = earlier == distinct_count_ && earlier == sample_size;
    if (sample_has_no_repeat || distinct_count_ == buckets / buckets_for_each_digest)
      return too_many;
    digests_[bucket] = digest;
    distinct_[distinct_count_++] = {digest, bucket};
    return bucket;
  }

  std::span<const Distinct> sorted_digests() {
    const std::span distinct(distinct_.data(), distinct_count_);
    std::ranges::sort(distinct, {}, &Distinct::digest);
    return distinct;
  }
  // Once the counting is over, the caller may overwrite the counts.
  uint32_t& count_in(size_t bucket) { return counts_[bucket]; }
  uint64_t digest_in(size_t bucket) const { return digests_[bucket]; }

 private:
  static constexpr size_t most_bits = 12;
  static constexpr size_t most_buckets = size_t{1} << most_bits;
  static constexpr size_t buckets_for_each_digest = 4;

  size_t bits_ = 0;
  size_t distinct_count_ = 0;
  std::array<uint32_t, most_buckets> counts_;
  std::array<uint64_t, most_buckets> digests_;
  std::array<Distinct, most_buckets / buckets_for_each_digest> distinct_;
};

}  // namespace mrclean
