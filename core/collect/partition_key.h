#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>
#include <string_view>

#include "core/base/varint.h"
#include "core/data/key_table.h"
#include "core/sort/record.h"

namespace mrclean {

// The key of a record whose rows must meet their group, in order. Groups come by hash, which
// sorts fastest.
//
//   | hash: 31 bits | has tail | size: varint | the group's key | sort keys | position |
//
// In a key with a tail, the last field is packed too, and more bytes follow it.
inline constexpr size_t partition_overhead = sizeof(uint32_t) + longest_varint;

inline char* write_partition(char* out, const HashedKey& group, bool has_tail = false) {
  out = store(out, static_cast<uint32_t>(group.hash >> 33 << 1 | uint64_t{has_tail}));
  return copy_padded(write_varint(out, group.key.size()), group.key);
}

inline std::string_view group_key_in(std::string_view key) {
  const char* next = key.data() + sizeof(uint32_t);
  const size_t size = read_varint(next);
  return {next, size};
}

inline std::string_view group_key_of(SortRecord record) { return group_key_in(record.key()); }

// The start of the key, up to the sort keys.
inline std::string_view partition_of(SortRecord record) {
  return {record.key().data(), group_key_of(record).end()};
}

// Packs the carried slots of a row for a record that has such a key. Of those that are in the key,
// only the kinds are packed again: one byte if they are all alike, or else a mark and one for each.
class PartitionedRows {
 public:
  PartitionedRows() = default;
  PartitionedRows(const Slots& keys, const Slots& carried);

  class Writer {
   public:
    Writer(const PartitionedRows& rows, Batch& batch)
        : keys_(batch, rows.carried_keys_), others_(batch, rows.others_) {}

    size_t longest(Row row) const { return 1 + keys_.columns().size() + others_.longest(row); }
    char* pack(char* out, Row row) const {
      const std::span<const Field*> keys = keys_.columns();
      const auto is_unlike = [&](const Field* column) {
        return column[row].kind != keys.front()[row].kind;
      };
      if (keys.empty()) return others_.pack(out, row);
      if (std::ranges::none_of(keys, is_unlike))
        return others_.pack(store(out, static_cast<char>(keys.front()[row].kind)), row);
      *out++ = kinds_differ;
      for (const Field* column : keys) *out++ = static_cast<char>(column[row].kind);
      return others_.pack(out, row);
    }

   private:
    Packer keys_;
    Packer others_;
  };

  // Writes the batch's next row, and returns the end of what it took from `packed`.
  const char* unpack(SortRecord record, const char* packed, Batch& batch) const {
    std::string_view key = group_key_of(record);
    const bool differ = !keys_.empty() && *packed == kinds_differ;
    const bool has_tail = (load<uint32_t>(record.key().data()) & 1) != 0;
    size_t left = key_count_ + has_tail;
    for (const Slot slot : keys_) {
      const std::string_view text = take_key_field(key, --left == 0);
      if (slot == no_slot) continue;
      if (differ) ++packed;
      batch.column(slot)[batch.size()] = Field(text, static_cast<FieldKind>(*packed));
    }
    return unpack_row(packed + !keys_.empty(), others_, batch);
  }

 private:
  static constexpr char kinds_differ = 0x7F;

  size_t key_count_ = 0;
  Slots keys_;  // up to the last that is carried; no_slot for the others
  Slots carried_keys_;
  Slots others_;
};

inline PartitionedRows::PartitionedRows(const Slots& keys, const Slots& carried)
    : key_count_(keys.size()) {
  std::set<Slot> others(carried.begin(), carried.end());
  for (const Slot key : keys) {
    keys_.push_back(others.erase(key) > 0 ? carried_keys_.emplace_back(key) : no_slot);
  }
  while (!keys_.empty() && keys_.back() == no_slot) keys_.pop_back();
  others_.assign(others.begin(), others.end());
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
