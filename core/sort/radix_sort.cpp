#include "core/sort/radix_sort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace mrclean {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t digest_bytes = 7;
constexpr size_t few = 24;
constexpr unsigned widest_digit = 11;

// Most significant digit first. A list of open ranges stands in for recursion, which keys with
// long common starts would take too deep.
class Sorting {
 public:
  explicit Sorting(SortEntry* scratch) : scratch_(scratch) {}

  void sort(std::span<SortEntry> entries) {
    refine(entries, 0);
    while (!open_.empty()) {
      const Range range = open_.back();
      open_.pop_back();
      if (range.entries.size() <= few) {
        sort_few(range.entries, range.depth);
      } else {
        distribute(range.entries, range.depth);
      }
    }
  }

 private:
  // Entries whose keys are equal before `depth`, with digests from there.
  struct Range {
    std::span<SortEntry> entries;
    size_t depth;
  };

  void refine(std::span<SortEntry> entries, size_t depth) {
    if (entries.size() > 1) open_.push_back({entries, depth});
  }

  void break_tie(std::span<SortEntry> entries, size_t depth) {
    if ((entries.front().digest & 0xFF) <= digest_bytes) return;
    depth += digest_bytes;
    for (SortEntry& entry : entries) entry.digest = RadixSort::digest(entry.record, depth);
    refine(entries, depth);
  }

  void sort_few(std::span<SortEntry> entries, size_t depth) {
    for (size_t i = 1; i < entries.size(); ++i) {
      const SortEntry entry = entries[i];
      size_t place = i;
      for (; place > 0 && entries[place - 1].digest > entry.digest; --place) {
        entries[place] = entries[place - 1];
      }
      entries[place] = entry;
    }
    for (size_t start = 0, end = 1; end < entries.size(); start = end++) {
      while (end < entries.size() && entries[end].digest == entries[start].digest) ++end;
      if (end - start > 1) break_tie(entries.subspan(start, end - start), depth);
    }
  }

  // Sorts by the highest bits in which the digests differ.
  void distribute(std::span<SortEntry> entries, size_t depth) {
    uint64_t varying = 0;
    for (const SortEntry& entry : entries) varying |= entry.digest ^ entries.front().digest;
    if (varying == 0) return break_tie(entries, depth);

    const auto top = static_cast<unsigned>(std::bit_width(varying));
    const auto bits = std::min({top, widest_digit, unsigned(std::bit_width(entries.size()))});
    const size_t digits = size_t{1} << bits;
    const auto digit = [shift = top - bits, digits](const SortEntry& entry) {
      return entry.digest >> shift & (digits - 1);
    };
    std::fill_n(places_.begin(), digits, 0);
    for (const SortEntry& entry : entries) ++places_[digit(entry)];
    uint32_t start = 0;
    for (uint32_t& place : std::span(places_).first(digits)) {
      const uint32_t count = std::exchange(place, start);
      refine(entries.subspan(start, count), depth);
      start += count;
    }
    for (const SortEntry& entry : entries) scratch_[places_[digit(entry)]++] = entry;
    std::copy_n(scratch_, entries.size(), entries.begin());
  }

  SortEntry* scratch_;
  std::vector<Range> open_;
  std::array<uint32_t, size_t{1} << widest_digit> places_{};
};

}  // namespace

std::span<SortEntry> RadixSort::sort() {
  const std::span entries(reinterpret_cast<SortEntry*>(entries_.data()), size());
  Sorting(reinterpret_cast<SortEntry*>(scratch_.room(entries_.size()))).sort(entries);
  return entries;
}

}  // namespace mrclean
