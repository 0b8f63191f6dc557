#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/varint.h"
#include "core/collect/sort_key.h"
#include "core/data/key_table.h"
#include "core/sort/record.h"

// The key of a record whose row must meet the others of its group, in order. Groups come by hash,
// which sorts fastest. The first four parts are called the partition.
//
//   | hash: 31 bits | has tail: 1 bit | size: varint | the group's key | sort keys | position |
//
// The group's key is as hash_columns() gives it. But in one with a tail the last field is packed
// too, and more bytes follow it.
namespace mrclean {

inline constexpr size_t partition_overhead = sizeof(uint32_t) + longest_varint;
inline constexpr uint32_t has_tail_bit = 1;

inline char* write_partition(char* out, const HashedKey& group, bool has_tail = false) {
  const uint32_t hash = static_cast<uint32_t>(group.hash >> 32) & ~has_tail_bit;
  out = store(out, hash | (has_tail ? has_tail_bit : 0));
  return copy_padded(write_varint(out, group.key.size()), group.key);
}

inline std::string_view group_key_in(std::string_view key) {
  const char* next = key.data() + sizeof(uint32_t);
  const size_t size = read_varint(next);
  return {next, size};
}

inline std::string_view group_key_of(SortRecord record) { return group_key_in(record.key()); }

inline std::string_view partition_of(SortRecord record) {
  return {record.key().data(), group_key_of(record).end()};
}

// A position cannot be read backwards from the end of a key. So a record whose position is wanted
// again begins its value with position_size().
inline constexpr size_t position_size_bytes = 1;

inline Position position_of(SortRecord record) {
  return read_position(record.key().end() - record.value().front());
}

// These two count the sorted entries of a partition that can only be their first, or their last.
size_t count_leading(std::string_view partition, std::span<const SortEntry> entries);
size_t count_trailing(std::string_view partition, std::span<const SortEntry> entries);

// Packs the carried slots of a row for a record that has such a key. The text of the key columns is
// in the key already, so only their kinds are packed, in one byte if they are all alike.
//
//   | kind | other fields |    or    | kinds_differ | kind | kind | ... | other fields |
class PartitionedRows {
 public:
  PartitionedRows() = default;
  PartitionedRows(const Slots& keys, const Slots& carried);

  // Packs the rows of one batch.
  class Writer {
   public:
    Writer(const PartitionedRows& rows, Batch& batch)
        : keys_(batch, rows.carried_keys_), others_(batch, rows.others_) {}

    size_t longest(Row row) const {
      return sizeof kinds_differ + keys_.columns().size() + others_.longest(row);
    }
    char* pack(char* out, Row row) const { return others_.pack(pack_kinds(out, row), row); }

   private:
    char* pack_kinds(char* out, Row row) const {
      const std::span<const Field*> keys = keys_.columns();
      if (keys.empty()) return out;
      const FieldKind first = keys.front()[row].kind;
      const auto is_alike = [&](const Field* column) { return column[row].kind == first; };
      if (std::ranges::all_of(keys, is_alike)) return store(out, static_cast<char>(first));
      out = store(out, kinds_differ);
      for (const Field* column : keys) out = store(out, static_cast<char>(column[row].kind));
      return out;
    }

    Packer keys_;
    Packer others_;
  };

  // Writes the batch's next row, and returns the end of what it took from `packed`.
  const char* unpack(SortRecord record, const char* packed, Batch& batch) const {
    if (!keys_.empty()) packed = unpack_keys(record, packed, batch);
    return unpack_row(packed, others_, batch);
  }

 private:
  static constexpr char kinds_differ = 0x7F;

  const char* unpack_keys(SortRecord record, const char* kind, Batch& batch) const {
    std::string_view key = group_key_of(record);
    const bool has_each_kind = *kind == kinds_differ;
    const bool has_tail = (load<uint32_t>(record.key().data()) & has_tail_bit) != 0;
    size_t parts_left = key_count_ + has_tail;
    for (const Slot slot : keys_) {
      --parts_left;
      const std::string_view text = take_key_field(key, parts_left == 0);
      if (slot == no_slot) continue;
      if (has_each_kind) ++kind;
      batch.column(slot)[batch.size()] = Field(text, static_cast<FieldKind>(*kind));
    }
    return kind + 1;
  }

  size_t key_count_ = 0;
  Slots keys_;  // up to the last that is carried; no_slot for the others
  Slots carried_keys_;
  Slots others_;
};

}  // namespace mrclean
