#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/data/key_table.h"
#include "core/sort/record.h"

namespace mrclean {

// The key of a record whose rows must meet their group, in order. Groups come by hash, which
// sorts fastest.
//
//   | hash: 32 bits | size: 32 bits | the group's packed text | sort keys | position |
inline constexpr size_t partition_overhead = 2 * sizeof(uint32_t);

inline char* write_partition(char* out, const HashedKey& group) {
  out = store(store(out, static_cast<uint32_t>(group.hash >> 32)),
              static_cast<uint32_t>(group.key.size()));
  return copy_padded(out, group.key);
}

// The start of the key, up to the sort keys.
inline std::string_view partition_of(SortRecord record) {
  const char* key = record.key().data();
  return {key, partition_overhead + load<uint32_t>(key + sizeof(uint32_t))};
}

inline size_t count_leading(std::string_view partition, std::span<const SortEntry> entries) {
  const auto is_in = [&](const SortEntry& entry) {
    return partition_of(entry.record) == partition;
  };
  return static_cast<size_t>(std::ranges::partition_point(entries, is_in) - entries.begin());
}

inline size_t count_trailing(std::string_view partition, std::span<const SortEntry> entries) {
  const auto is_before = [&](const SortEntry& entry) {
    return partition_of(entry.record) != partition;
  };
  return static_cast<size_t>(entries.end() - std::ranges::partition_point(entries, is_before));
}

}  // namespace mrclean
