#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/data/batch.h"
#include "core/profile/measures.h"
#include "core/profile/repeats.h"
#include "core/profile/value_counts.h"

namespace mrclean {

struct ProfiledColumn {
  std::string name;
  Slot slot;
  bool may_be_code;  // or else only whole numbers could make it a key
  bool is_for_schema = false;
};

// What some rows hold in one column. However the rows are shared out among summaries, merging
// those gives the same profile.
class ColumnSummary {
 public:
  ColumnSummary(uint32_t index, const ProfiledColumn& column, size_t value_limit)
      : index_(index),
        slot_(column.slot),
        may_be_code_(column.may_be_code),
        values_(value_limit),
        measures_(column.is_for_schema) {}

  // Batches must come in order. `hashes` and `places` are indexed by Row.
  void add(Batch& batch, const uint64_t* hashes, std::span<const RowPlace> places);
  // Those of the batch's rows whose values could be a key's, for Repeats. They live in its arena.
  Rows find_key_rows(Batch& batch);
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
  bool may_be_code_;
  const Type* type_ = nullptr;  // known from the first batch on
  uint64_t key_values_ = 0;
  ValueCounts values_;
  Measures measures_;
};

}  // namespace mrclean
