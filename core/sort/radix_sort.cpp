#include "core/sort/radix_sort.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/vector/kernels.h"
#include "core/sort/digest_census.h"

// A radix sort, most significant digit first, with hardly a branch that depends on the keys. It
// orders the entries by their digests, without touching the records. Only a range of entries whose
// digests are all equal goes back to its records, for new digests from deeper in the keys.
//
// A range is split in one of three ways: a small one by the rank of each digest, one with few
// different digests by a census of them, and any other by the highest bits in which they differ.
// A stack of open ranges stands in for recursion, which long common prefixes would take too deep.
namespace mrclean {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t digest_bytes = RadixSort::digest_bytes;
constexpr size_t largest_ranked_range = 64;
constexpr size_t most_digit_bits = 11;
// A shorter common prefix is not worth a pass to skip it.
constexpr size_t shortest_skipped_prefix = 2;

// Entries whose keys are equal before `depth`, with digests from there.
struct Range {
  uint32_t start;
  uint32_t size;
  uint32_t depth;
};

bool key_goes_on(uint64_t digest) { return (digest & 0xFF) > digest_bytes; }

// Calls `visit` with each entry, having asked memory early for its key from `depth` on.
template <typename Visit>
void for_each_key_at(std::span<SortEntry> entries, uint32_t depth, Visit visit) {
  constexpr size_t lead = 24;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i + lead < entries.size()) entries[i + lead].record.prefetch_key(depth);
    visit(entries[i]);
  }
}

// How far all the keys agree, looking at one vector's worth from `depth` on.
uint32_t common_depth(std::span<SortEntry> entries, uint32_t depth) {
  const auto first = load<Lanes>(entries.front().record.key().data() + depth);
  Lanes differences{};
  size_t shortest = SIZE_MAX;
  for_each_key_at(entries, depth, [&](const SortEntry& entry) {
    const std::string_view key = entry.record.key();
    differences |= first ^ load<Lanes>(key.data() + depth);
    shortest = std::min(shortest, key.size());
  });
  const auto agreeing = static_cast<size_t>(std::countr_one(lane_bits(differences == 0)));
  return static_cast<uint32_t>(std::min(shortest, depth + agreeing));
}

// Gives the entries new digests from `depth` on, and returns the bits in which those differ.
uint64_t take_digests(std::span<SortEntry> entries, uint32_t depth) {
  const uint64_t first = RadixSort::digest(entries.front().record.key(), depth);
  uint64_t varying = 0;
  for_each_key_at(entries, depth, [&](SortEntry& entry) {
    entry.digest = RadixSort::digest(entry.record.key(), depth);
    varying |= entry.digest ^ first;
  });
  return varying;
}

// Takes new digests past the bytes that all digests begin with, so that fewer of them tie. Returns
// their depth.
uint32_t skip_common_prefix(std::span<SortEntry> entries, uint32_t depth) {
  if (entries.size() <= largest_ranked_range) return depth;
  uint64_t varying = 0;
  bool all_go_on = true;
  for (const SortEntry& entry : entries) {
    varying |= entry.digest ^ entries.front().digest;
    all_go_on &= key_goes_on(entry.digest);
  }
  const auto common = static_cast<uint32_t>(std::countl_zero(varying)) / 8;
  if (common < shortest_skipped_prefix || common >= digest_bytes || !all_go_on) return depth;
  take_digests(entries, depth + common);
  return depth + common;
}

// Judges by the first key and the last.
bool may_share_prefix(std::span<const SortEntry> entries, uint32_t depth) {
  static_assert(shortest_skipped_prefix == sizeof(uint16_t));
  return load<uint16_t>(entries.front().record.key().data() + depth) ==
         load<uint16_t>(entries.back().record.key().data() + depth);
}

// Takes new digests from deeper in the keys until they differ, and returns the bits in which they
// do. That is 0 if the keys are equal.
uint64_t find_varying_bits(std::span<SortEntry> entries, uint32_t& depth) {
  uint64_t varying = 0;
#pragma GCC unroll 4
  for (const SortEntry& entry : entries) varying |= entry.digest ^ entries.front().digest;
  while (varying == 0 && key_goes_on(entries.front().digest)) {
    depth += digest_bytes;
    if (may_share_prefix(entries, depth)) depth = common_depth(entries, depth);
    varying = take_digests(entries, depth);
  }
  return varying;
}

void sort_pair(SortEntry& first, SortEntry& second) {
  bool is_reversed = second.digest < first.digest;
  if (first.digest == second.digest) {
    is_reversed = less_padded(second.record.key(), first.record.key());
    // Different digests spare for_each_key() a second look at the records.
    second.digest ^= uint64_t{!equal_padded(first.record.key(), second.record.key())};
  }
  const std::array both{first, second};
  first = both[is_reversed];
  second = both[!is_reversed];
}

// One sort of an array of entries.
class Sorting {
 public:
  // `scratch` has room for all the entries, and `stack` for a range of every two, and one more.
  Sorting(SortEntry* entries, SortEntry* scratch, Range* stack)
      : entries_(entries), scratch_(scratch), bottom_(stack), top_(stack) {}

  void sort(uint32_t size, uint32_t depth) {
    top_ = push(top_, {0, size, skip_common_prefix({entries_, size}, depth)});
    while (top_ != bottom_) {
      --top_;
      Range range = *top_;
      const std::span entries(entries_ + range.start, range.size);
      if (range.size == 2) {
        sort_pair(entries[0], entries[1]);
        continue;
      }
      const uint64_t varying = find_varying_bits(entries, range.depth);
      if (varying != 0) split(range, varying);
    }
  }

 private:
  // Returns the new top. A range of fewer than two entries is written but not kept.
  static Range* push(Range* top, Range range) {
    *top = range;
    return top + (range.size > 1 ? 1 : 0);
  }

  // Each way moves the range to the scratch and back, and pushes the parts that still tie.
  void split(Range range, uint64_t varying) {
    if (range.size <= largest_ranked_range) return split_by_rank(range);
    const bool is_one_digit = varying >> std::countr_zero(varying) >> most_digit_bits == 0;
    if (is_one_digit || !split_by_census(range)) split_by_digit(range, varying);
  }

  // An entry's rank is the number of lesser digests.
  void split_by_rank(Range range) {
    SortEntry* entries = entries_ + range.start;
    const std::span copies(scratch_, range.size);
    for (size_t i = 0; i < copies.size(); ++i) {
      copies[i] = entries[i];
      digests_[i] = copies[i].digest;
    }
    kernels_.ranks(std::span(digests_).first(range.size), ranks_.data());
    std::array<uint8_t, largest_ranked_range> counts_by_rank{};
    size_t any_tie = 0;
    for (size_t i = 0; i < copies.size(); ++i) {
      const size_t earlier = counts_by_rank[ranks_[i]]++;
      entries[ranks_[i] + earlier] = copies[i];
      any_tie |= earlier;
    }
    if (any_tie == 0) return;
    Range* top = top_;
    for (uint32_t rank = 0; rank < range.size; ++rank)
      top = push(top, {range.start + rank, counts_by_rank[rank], range.depth});
    prefetch_keys({top_, top});
    top_ = top;
  }

  // These ranges have equal digests, and are too small to ask for their own keys in time.
  void prefetch_keys(std::span<const Range> ranges) const {
    for (const Range& range : ranges) {
      for (const SortEntry& entry : std::span(entries_ + range.start, range.size))
        entry.record.prefetch_key(range.depth + digest_bytes);
    }
  }

  // Returns false, with the range as it was, if too many digests are different.
  bool split_by_census(Range range) {
    SortEntry* entries = entries_;
    const std::span copies(scratch_, range.size);  // with buckets in place of their digests
    census_.start(copies.size());
    for (size_t i = 0; i < copies.size(); ++i) {
      const SortEntry& entry = entries[range.start + i];
      const size_t bucket = census_.count(entry.digest, i);
      if (bucket == DigestCensus::too_many) return false;
      copies[i] = {bucket, entry.record};
    }
    // Each count becomes the place of its bucket's next entry.
    uint32_t start = range.start;
    for (const DigestCensus::Distinct& distinct : census_.sorted_digests()) {
      const uint32_t count = std::exchange(census_.count_in(distinct.bucket), start);
      top_ = push(top_, {start, count, range.depth});
      start += count;
    }
    for (const auto& [bucket, record] : copies) {
      const uint32_t place = census_.count_in(bucket)++;
      entries[place] = {census_.digest_in(bucket), record};
    }
    return true;
  }

  void split_by_digit(Range range, uint64_t varying) {
    constexpr size_t entries_for_each_bucket = 4;
    SortEntry* entries = entries_;
    const std::span copies(scratch_, range.size);
    const size_t varying_width = std::bit_width(varying);
    const size_t bits_for_size = std::bit_width(copies.size() / entries_for_each_bucket);
    const size_t bits = std::min({varying_width, most_digit_bits, bits_for_size});
    const std::span buckets(buckets_.data(), size_t{1} << bits);
    const size_t shift = varying_width - bits;
    const auto bucket_of = [buckets, shift](const SortEntry& entry) -> uint32_t& {
      return buckets[entry.digest >> shift & (buckets.size() - 1)];
    };

    std::ranges::fill(buckets, 0);
#pragma GCC unroll 4
    for (size_t i = 0; i < copies.size(); ++i) {
      copies[i] = entries[range.start + i];
      ++bucket_of(copies[i]);
    }
    // Each count becomes the place of its bucket's next entry.
    Range* top = top_;
    uint32_t start = range.start;
#pragma GCC unroll 4
    for (uint32_t& bucket : buckets) {
      const uint32_t count = std::exchange(bucket, start);
      top = push(top, {start, count, range.depth});
      start += count;
    }
    top_ = top;
#pragma GCC unroll 4
    for (const SortEntry& entry : copies) {
      const uint32_t place = bucket_of(entry)++;
      entries[place] = entry;
    }
  }

  // The kernel for ranks works on whole vectors, and so goes past the range's end.
  using RankArray = std::array<uint64_t, largest_ranked_range + 8>;

  const Kernels& kernels_ = kernels();
  SortEntry* entries_;
  SortEntry* scratch_;
  Range* bottom_;
  Range* top_;
  DigestCensus census_;
  std::array<uint32_t, size_t{1} << most_digit_bits> buckets_{};
  RankArray digests_{};
  RankArray ranks_{};
};

}  // namespace

std::span<SortEntry> RadixSort::sort() {
  const std::span<SortEntry> entries = entries_.as_array<SortEntry>();
  assert(entries.size() <= UINT32_MAX);
  auto* scratch = reinterpret_cast<SortEntry*>(scratch_.room(entries.size_bytes()));
  auto* stack = reinterpret_cast<Range*>(stack_.room((entries.size() / 2 + 1) * sizeof(Range)));
  Sorting(entries.data(), scratch, stack)
      .sort(static_cast<uint32_t>(entries.size()), static_cast<uint32_t>(depth_));
  return entries;
}

}  // namespace mrclean
