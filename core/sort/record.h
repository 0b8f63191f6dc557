#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/arena.h"
#include "core/base/vector/lanes.h"

namespace mrclean {

// A view of what is sorted. The key compares as bytes.
//
//   | key size: 32 bits | value size: 32 bits | key | value |
//
// It has this form in a worker's buffer, in a run and in a spill file. It lies in padded text.
class SortRecord {
 public:
  static constexpr size_t header_size = 2 * sizeof(uint32_t);
  static constexpr size_t cache_line = 64;

  SortRecord() = default;
  explicit SortRecord(const char* start) : start_(start) {}

  // Completes the record at `start`, whose key was written from start + header_size on.
  static void frame(char* start, const char* key_end, const char* value_end) {
    assert(start + header_size <= key_end && key_end <= value_end);
    char* value_size = store(start, static_cast<uint32_t>(key_end - start - header_size));
    store(value_size, static_cast<uint32_t>(value_end - key_end));
  }
  // Writes a record from padded texts, and returns its end.
  static char* write(char* start, std::string_view key, std::string_view value) {
    char* key_end = copy_padded(start + header_size, key);
    char* end = value.empty() ? key_end : copy_padded(key_end, value);
    frame(start, key_end, end);
    return end;
  }

  std::string_view key() const { return {start_ + header_size, load<uint32_t>(start_)}; }
  std::string_view value() const { return {key().end(), value_size()}; }
  std::string_view bytes() const { return {start_, value().end()}; }
  // The caller guesses the size, since reading it would wait for the memory.
  void prefetch(size_t size) const {
    for (size_t at = 0; at < size; at += cache_line) prefetch_near(start_ + at);
  }
  // Asks memory for the key's size, and for a vector's worth of the key from `depth` on.
  void prefetch_key(size_t depth) const {
    prefetch_near(start_);
    prefetch_near(start_ + header_size + depth + lane_count - 1);
  }

 private:
  size_t value_size() const { return load<uint32_t>(start_ + sizeof(uint32_t)); }

  const char* start_;
};

struct SortEntry {
  uint64_t digest;  // see RadixSort::digest(); after a sort, equal keys have equal digests
  SortRecord record;
};

// The memory that sorting takes for each record, besides its bytes.
inline constexpr size_t sort_overhead = 2 * sizeof(SortEntry);

// Calls `visit` with each entry's record, having asked memory for it early.
template <typename Visit>
void for_each_record(std::span<const SortEntry> entries, Visit visit) {
  constexpr size_t lead = 24;
  constexpr size_t most_prefetched = 512;
  if (entries.empty()) return;
  // Records are mostly alike in size. One seldom begins a cache line, and a copy reads past it.
  const size_t usual_size = std::min(entries.front().record.bytes().size(), most_prefetched);
  const size_t reach = usual_size + SortRecord::cache_line + lane_count;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i + lead < entries.size()) entries[i + lead].record.prefetch(reach);
    visit(entries[i].record);
  }
}

// Calls `visit` with each stretch of entries that have the same key.
template <typename Visit>
void for_each_key(std::span<SortEntry> sorted, Visit visit) {
  for (size_t start = 0; start < sorted.size();) {
    size_t end = start + 1;
    while (end < sorted.size() && sorted[end].digest == sorted[start].digest &&
           equal_padded(sorted[end].record.key(), sorted[start].record.key())) {
      ++end;
    }
    visit(sorted.subspan(start, end - start));
    start = end;
  }
}

// Folds or cuts records after every sort, so that less is kept, spilled and merged. The final
// result may not depend on which records met first. All workers call one reducer at once.
class Reducer {
 public:
  virtual ~Reducer() = default;
  // Moves the entries that stay to the front, in order, and returns how many. No two of them may
  // have the same key. New records go in `arena`.
  virtual size_t reduce(std::span<SortEntry> sorted, Arena& arena) const = 0;
  // Whether two records may have one key.
  virtual bool meets_equal_keys() const { return true; }
};

}  // namespace mrclean
