#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/profile/profile.h"
#include "core/profile/sketch.h"

namespace mrclean {

// Counts the first `limit` different values of a column, and leaves the rest to a sketch. Which
// those are is settled by their positions, so it does not matter who was given which rows.
// A value is known by its 64-bit hash.
class ValueCounts {
 public:
  struct Entry {
    uint64_t hash;
    RowPlace first;
    uint64_t count;
    uint64_t alike;  // for the caller to count in
    uint32_t offset;
    uint16_t size;
    FieldKind kind;
  };

  // `limit` is a power of two up to 16384.
  explicit ValueCounts(size_t limit) : limit_(limit), cells_(4 * limit), marks_(limit / 2) {}

  // A glance, which rules out most values that add() would have no entry for.
  bool may_have_entry(uint64_t hash) const {
    const bool is_marked = (marks_[mark_of(hash) / 64] >> mark_of(hash) % 64 & 1) != 0;
    return (entries_.size() < limit_) | is_marked;
  }
  void add_without_entry(Rows rows, const uint64_t* hashes) {
    for (const Row row : rows) sketch().add(hashes[row], 1);
  }

  // The tables of all the columns do not fit the cache together.
  void prefetch_marks(Rows rows, const uint64_t* hashes) const {
    for (const Row row : rows) prefetch_near(&marks_[mark_of(hashes[row]) / 64]);
  }
  void prefetch_entries(Rows rows, const uint64_t* hashes) const {
    if (entries_.size() < most_rows) return;
    for (const Row row : rows) {
      const uint16_t cell = cells_[hashes[row] & (cells_.size() - 1)];
      prefetch_near(&entries_[cell - (cell != 0)]);
      prefetch_near(&entries_[cell - (cell != 0)].kind);
    }
  }

  // Positions must ascend. Null if the value came too late; the entry lives until the next call.
  Entry* add(const Field& field, uint64_t hash, const RowPlace& place) {
    uint16_t& cell = cell_of(hash);
    if (cell == 0) {
      if (entries_.size() == limit_) {
        sketch().add(hash, 1);
        return nullptr;
      }
      insert(cell, field, hash, place);
    }
    Entry& entry = entries_[cell - 1];
    ++entry.count;
    return &entry;
  }
  void merge(const ValueCounts& other);

  std::span<const Entry> entries() const { return entries_; }
  // At most kept_size bytes of it.
  Field field_of(const Entry& entry) const {
    return Field(texts_.view().substr(entry.offset, entry.size), entry.kind);
  }

  // Fills in the distinct and commonest values. Nothing may be added afterwards.
  void finish(ColumnProfile& profile);

 private:
  size_t mark_of(uint64_t hash) const { return hash >> 32 & (32 * limit_ - 1); }
  uint16_t& cell_of(uint64_t hash) {
    for (size_t at = hash;; ++at) {
      uint16_t& cell = cells_[at & (cells_.size() - 1)];
      if (cell == 0 || entries_[cell - 1].hash == hash) return cell;
    }
  }
  Sketch& sketch() {
    return sketch_ ? *sketch_ : sketch_.emplace(std::max<size_t>(limit_ / 4, 32));
  }
  void insert(uint16_t& cell, const Field& field, uint64_t hash, const RowPlace& place);
  void absorb(const Entry& entry, const Field& field);
  void keep_earliest();
  void estimate(ColumnProfile& profile);

  size_t limit_;
  std::vector<uint16_t> cells_;  // an entry's number from 1, or 0
  std::vector<uint64_t> marks_;  // a bit for each entry's hash
  std::vector<Entry> entries_;
  Bytes texts_;
  std::optional<Sketch> sketch_;  // of what the entries do not count
};

}  // namespace mrclean
