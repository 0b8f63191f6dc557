#pragma once

#include <cassert>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/sort/record.h"

namespace mrclean {

// Gathers records and sorts them by key. It keeps its memory between uses. One thread at a time.
class RadixSort {
 public:
  static constexpr size_t digest_bytes = 7;

  // The record must stay where it is until the sorted entries have been used.
  void add(SortRecord record) { add(record, record.key()); }
  // `key` is a padded copy of the record's key, which is slow to read if it was only just written.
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

  // A digest has seven bytes of the key from `depth` on, and then the count of the bytes that are
  // left, up to 8. Digests compare as their keys do. Keys with equal digests are equal, unless that
  // count is 8.
  static uint64_t digest(std::string_view key, size_t depth) {
    assert(depth <= key.size());
    const size_t left = key.size() - depth;
    const uint64_t bytes = __builtin_bswap64(load<uint64_t>(key.data() + depth));
    const size_t taken = left < digest_bytes ? left : digest_bytes;
    const size_t count = left <= digest_bytes ? left : digest_bytes + 1;
    return (bytes & ~(UINT64_MAX >> 8 * taken)) | count;
  }

 private:
  size_t depth_ = 0;
  Bytes entries_;
  Bytes scratch_;
  Bytes stack_;
};

}  // namespace mrclean
