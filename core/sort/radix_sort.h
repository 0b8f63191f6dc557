#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/sort/record.h"

namespace mrclean {

// Gathers records and sorts them by key. It keeps its memory between uses. One thread at a time.
class RadixSort {
 public:
  // The record must stay where it is until the sorted entries have been used.
  void add(SortRecord record) { add(record, record.key()); }
  // With a padded copy of its key, for a record that was only just written and so is slow to read.
  void add(SortRecord record, std::string_view key) {
    entries_.append_value(SortEntry{digest(key, depth_), record});
  }
  size_t size() const { return entries_.size() / sizeof(SortEntry); }
  // The keys to come must all have the same first `depth` bytes.
  void clear(size_t depth = 0) {
    entries_.clear();
    depth_ = depth;
  }

  // Equal keys come in no set order. The entries live until the next add().
  std::span<SortEntry> sort();

  // Seven bytes of the key from `depth` on, then how many are left (at most 8): digests compare
  // as keys do, and keys go on past equal digests only if the low byte is 8.
  static uint64_t digest(std::string_view key, size_t depth) {
    const size_t left = key.size() - depth;
    const uint64_t bytes = __builtin_bswap64(load<uint64_t>(key.data() + depth));
    const size_t taken = left < 7 ? left : 7;
    return (bytes & ~(UINT64_MAX >> 8 * taken)) | (left < 8 ? left : 8);
  }

 private:
  size_t depth_ = 0;
  Bytes entries_;
  Bytes scratch_;
  Bytes open_;
};

}  // namespace mrclean
