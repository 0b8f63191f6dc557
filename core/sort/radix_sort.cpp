#include "core/sort/radix_sort.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/vector/kernels.h"
#include "core/sort/digest_census.h"

namespace mrclean {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t digest_bytes = 7;
constexpr size_t few = 64;
constexpr size_t widest_digit = 11;

// Entries whose keys are equal before `depth`, with digests from there.
struct Range {
  uint32_t start;
  uint32_t size;
  uint32_t depth;
};

// How far all the keys agree, looking at one vector's worth from `depth` on.
uint32_t common_depth(std::span<const SortEntry> entries, uint32_t depth) {
  const auto first = load<Lanes>(entries.front().record.key().data() + depth);
  Lanes differences{};
  size_t shortest = SIZE_MAX;
  for (const SortEntry& entry : entries) {
    const std::string_view key = entry.record.key();
    differences |= first ^ load<Lanes>(key.data() + depth);
    shortest = std::min(shortest, key.size());
  }
  const auto agreeing = static_cast<size_t>(std::countr_one(lane_bits(differences == 0)));
  return static_cast<uint32_t>(std::min(shortest, depth + agreeing));
}

// Most significant digit first, with hardly a branch that depends on the keys. A stack of open
// ranges stands in for recursion, which keys with long common starts would take too deep.
class Sorting {
 public:
  // `open` has room for a range of every two entries, and one more.
  Sorting(SortEntry* entries, SortEntry* scratch, Range* open)
      : entries_(entries), scratch_(scratch), bottom_(open), top_(open) {}

  void sort(uint32_t size, uint32_t depth) {
    top_ = push(top_, {0, size, skip_common_start({entries_, size}, depth)});
    while (top_ != bottom_) {
      Range range = *--top_;
      const std::span entries(entries_ + range.start, range.size);
      if (range.size == 2) {
        sort_pair(entries[0], entries[1]);
      } else if (const uint64_t varying = find_varying_bits(entries, range.depth); varying != 0) {
        place(range, varying);
      }
    }
  }

 private:
  static Range* push(Range* top, Range range) {
    *top = range;
    return top + (range.size > 1 ? 1 : 0);
  }

  // Takes new digests past the bytes that all keys begin with, so that fewer of them tie. Returns
  // their depth.
  static uint32_t skip_common_start(std::span<SortEntry> entries, uint32_t depth) {
    uint64_t varying = 0;
    uint64_t shortest = digest_bytes + 1;
    for (const SortEntry& entry : entries) {
      varying |= entry.digest ^ entries.front().digest;
      shortest = std::min(shortest, entry.digest & 0xFF);
    }
    const auto common = static_cast<uint32_t>(std::countl_zero(varying)) / 8;
    if (entries.size() <= few || common < 2 || common >= digest_bytes || shortest <= digest_bytes)
      return depth;
    depth += common;
    for (SortEntry& entry : entries) entry.digest = RadixSort::digest(entry.record.key(), depth);
    return depth;
  }

  // Takes new digests from deeper in the keys until they differ. Returns 0 if the keys are equal.
  static uint64_t find_varying_bits(std::span<SortEntry> entries, uint32_t& depth) {
    uint64_t varying = 0;
#pragma GCC unroll 4
    for (const SortEntry& entry : entries) varying |= entry.digest ^ entries.front().digest;
    for (bool is_first = true; varying == 0 && (entries.front().digest & 0xFF) > digest_bytes;
         is_first = false) {
      // Most keys differ in their next bytes, so looking further pays only once they have not.
      depth = is_first ? depth + digest_bytes : common_depth(entries, depth + digest_bytes);
      const uint64_t first = RadixSort::digest(entries.front().record.key(), depth);
      constexpr size_t lead = 16;
      for (size_t i = 0; i < entries.size(); ++i) {
        if (i + lead < entries.size()) entries[i + lead].record.prefetch(1);
        SortEntry& entry = entries[i];
        entry.digest = RadixSort::digest(entry.record.key(), depth);
        varying |= entry.digest ^ first;
      }
    }
    return varying;
  }

  static void sort_pair(SortEntry& a, SortEntry& b) {
    const bool falls =
        a.digest != b.digest ? b.digest < a.digest : less_padded(b.record.key(), a.record.key());
    const std::array both{a, b};
    a = both[falls];
    b = both[!falls];
  }

  // Each way moves the range to the scratch and back, and opens the stretches that still tie.
  void place(Range range, uint64_t varying) {
    if (range.size <= few) return place_by_rank(range);
    const bool is_one_digit = varying >> std::countr_zero(varying) >> widest_digit == 0;
    if (is_one_digit || !place_by_census(range)) place_by_digit(range, varying);
  }

  void place_by_rank(Range range) {
    SortEntry* to = entries_ + range.start;
    const std::span from(scratch_, range.size);
    for (size_t i = 0; i < from.size(); ++i) digests_[i] = (from[i] = to[i]).digest;
    scan_.ranks(std::span(digests_).first(range.size), ranks_.data());
    std::array<uint8_t, few> ties{};
    size_t any_tie = 0;
    for (size_t i = 0; i < from.size(); ++i) {
      const size_t earlier = ties[ranks_[i]]++;
      to[ranks_[i] + earlier] = from[i];
      any_tie |= earlier;
    }
    if (any_tie == 0) return;
    Range* top = top_;
    for (uint32_t i = 0; i < range.size; ++i)
      top = push(top, {range.start + i, ties[i], range.depth});
    top_ = top;
  }

  // Returns false, with the range as it was, if too many digests are different.
  bool place_by_census(Range range) {
    SortEntry* to = entries_;
    const std::span from(scratch_, range.size);
    census_.start(from.size());
    for (size_t i = 0; i < from.size(); ++i) {
      const SortEntry& entry = to[range.start + i];
      const size_t cell = census_.count(entry.digest, i);
      if (cell == DigestCensus::too_many) return false;
      from[i] = {cell, entry.record};
    }
    uint32_t start = range.start;
    for (const DigestCensus::Kind& kind : census_.sorted_kinds()) {
      uint32_t& place = census_.count_in(kind.cell);
      top_ = push(top_, {start, place, range.depth});
      start += std::exchange(place, start);
    }
    for (const auto& [cell, record] : from)
      to[census_.count_in(cell)++] = {census_.digest_in(cell), record};
    return true;
  }

  void place_by_digit(Range range, uint64_t varying) {
    SortEntry* to = entries_;
    const std::span from(scratch_, range.size);
    const size_t highest = std::bit_width(varying);
    const size_t bits =
        std::min({highest, widest_digit, static_cast<size_t>(std::bit_width(from.size() / 4))});
    const std::span places(places_.data(), size_t{1} << bits);
    const auto place_of = [places, shift = highest - bits](const SortEntry& entry) -> uint32_t& {
      return places[entry.digest >> shift & (places.size() - 1)];
    };
    std::ranges::fill(places, 0);
#pragma GCC unroll 4
    for (size_t i = 0; i < from.size(); ++i) ++place_of(from[i] = to[range.start + i]);
    Range* top = top_;
    uint32_t start = range.start;
#pragma GCC unroll 4
    for (uint32_t& place : places) {
      top = push(top, {start, place, range.depth});
      start += std::exchange(place, start);
    }
    top_ = top;
#pragma GCC unroll 4
    for (const SortEntry& entry : from) to[place_of(entry)++] = entry;
  }

  const Kernels& scan_ = kernels();
  SortEntry* entries_;
  SortEntry* scratch_;
  Range* bottom_;
  Range* top_;
  DigestCensus census_;
  std::array<uint32_t, size_t{1} << widest_digit> places_{};
  std::array<uint64_t, few + 8> digests_{};
  std::array<uint64_t, few + 8> ranks_{};
};

}  // namespace

std::span<SortEntry> RadixSort::sort() {
  const std::span<SortEntry> entries = entries_.as_array<SortEntry>();
  auto* scratch = reinterpret_cast<SortEntry*>(scratch_.room(entries.size_bytes()));
  auto* open = reinterpret_cast<Range*>(open_.room((entries.size() / 2 + 1) * sizeof(Range)));
  Sorting(entries.data(), scratch, open)
      .sort(static_cast<uint32_t>(entries.size()), static_cast<uint32_t>(depth_));
  return entries;
}

}  // namespace mrclean
