#pragma once

#include <cstdint>
#include <span>

#include "core/profile/measures.h"
#include "core/profile/repeats.h"
#include "core/profile/value_counts.h"

namespace mrclean {

// What some rows hold in one column. However the rows are shared out among summaries, merging
// those gives the same profile.
class ColumnSummary {
 public:
  ColumnSummary(uint32_t index, Slot slot, size_t value_limit)
      : index_(index), slot_(slot), values_(value_limit) {}

  // Batches must come in order. `places` is indexed by Row. Values that could be a key's go to the
  // lane, for Repeats.
  void add(Batch& batch, std::span<const RowPlace> places, Sorter::Lane& lane);
  void merge(ColumnSummary other);

  // These are for a summary that was made by merging.

  // How many more dates fit only day-first than only month-first.
  int64_t day_first_lead() const;
  // The whole table's lead settles dates that show no order themselves.
  ColumnProfile finish(const Repeats& repeats, int64_t table_lead) &&;

 private:
  void measure_entries();

  uint32_t index_;
  Slot slot_;
  const Type* type_ = nullptr;  // known from the first batch on
  Cases nulls_;
  uint64_t key_values_ = 0;
  uint64_t unsorted_repeats_ = 0;
  ValueCounts values_;
  Measures measures_;
};

}  // namespace mrclean
