#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/profile/profile.h"
#include "core/profile/row_selection.h"
#include "core/profile/sketch.h"

namespace mrclean {

// Counts the first `limit` different values of a column in a hash table, and leaves the rest to a
// sketch. Which values those are is settled by their positions, so it does not matter which worker
// was given which rows. A value is known by its 64-bit hash.
//
// The table also spares its caller work. A value's first two rows are handed back, which is enough
// to find its first case and its first repeat. Its later rows are only counted, as `deferred`, and
// the caller measures them all at once in the end. Without that, a table of 30 columns from a data
// portal takes 48% longer.
class ValueCounts {
 public:
  static constexpr size_t most_limit = 16384;

  struct Entry {
    uint64_t hash;
    RowPlace first;
    uint64_t handed_back;
    uint64_t deferred;  // these rows have the entry's whole text, and its kind
    uint32_t offset;    // of its text
    uint16_t size;
    uint16_t kind;  // a FieldKind

    uint64_t count() const { return handed_back + deferred; }
  };

  // `limit` is a power of two.
  explicit ValueCounts(size_t limit);

  // Counts the rows, and returns those that it does not defer. Their positions must come after all
  // that it was given before. The arrays are indexed by Row.
  RowSelection add(const WeightedValues& values, Rows rows, const uint64_t* hashes);
  void merge(const ValueCounts& other);

  // Whether the rows before the position are known to hold more than `limit` different values.
  bool is_full_before(Position position) const {
    return sketch_ && last_kept_ && *last_kept_ < position;
  }
  // Makes add() leave all rows to the sketch. It is for rows that come when a column is full.
  void take_no_entries();

  // Unless merge() was called, they are in the order of their first rows.
  std::span<const Entry> entries() const { return entries_; }
  // The first kept_size bytes of the value, which live until the next entry is added.
  Field field_of(const Entry& entry) const {
    return Field(texts_.view().substr(entry.offset, entry.size),
                 static_cast<FieldKind>(entry.kind));
  }
  size_t entries_footprint() const {
    return entries_.capacity() * sizeof(Entry) + texts_.capacity();
  }

  // Fills in the distinct and commonest values, and the vocabulary. `profile.values` must be set.
  void finish(ColumnProfile& profile) &&;

 private:
  // An entry's index plus one, or free_bucket.
  using Bucket = uint16_t;
  static constexpr Bucket free_bucket = 0;

  // The bucket of the hash, or the free one where it would be put.
  Bucket& bucket_of(uint64_t hash);
  Bucket insert(const Field& field, uint64_t hash, const RowPlace& place);
  Sketch& sketch();
  void absorb(const Entry& entry, const Field& field);
  void keep_earliest();
  void estimate(ColumnProfile& profile);
  void list_vocabulary(ColumnProfile& profile) const;

  size_t limit_;
  std::vector<Bucket> buckets_;
  std::vector<Entry> entries_;
  Bytes texts_;
  std::optional<Sketch> sketch_;  // counts the rows that no entry does
  uint64_t batches_to_bypass_ = 0;
  std::optional<Position> last_kept_;  // `limit` different values come no later than this
};

}  // namespace mrclean
