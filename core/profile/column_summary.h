#pragma once

#include <cstdint>
#include <string>

#include "core/data/slot.h"
#include "core/profile/measures.h"
#include "core/profile/value_counts.h"

namespace mrclean {

struct ProfiledColumn {
  std::string name;
  Slot slot;
  bool may_be_code;  // whether text could make it a key, and not only whole numbers
  bool is_for_schema = false;
};

// What some rows hold in one column. However the rows are shared out among summaries, merging those
// gives the same profile. A summary either is given rows by add(), or is made by merge().
class ColumnSummary {
 public:
  // A batch of the column. The arrays are indexed by Row.
  struct Input {
    const Field* fields;
    const RowPlace* places;
    const uint64_t* hashes;  // of the rows in `filled`
    Rows all;
    Rows filled;          // the rows whose text is not empty
    bool origins_ascend;  // both within the batch, and from the batches before it
  };

  ColumnSummary(const ProfiledColumn& column, size_t value_limit)
      : may_be_code_(column.may_be_code), values_(value_limit), measures_(column.is_for_schema) {}

  // Batches must come in the order of their positions, and `type` must outlive the summary. Returns
  // the rows that must go to the column's Repeats. Those are the rows whose values could be a
  // key's, less some that are known to be repeats, and not the first.
  RowSelection add(const Input& input, const Type& type);
  // Must follow the last add(), before the summary is merged into another.
  void measure_deferred();
  void merge(const ColumnSummary& other);

  ValueCounts& values() { return values_; }

  // How many more dates fit only day-first than only month-first.
  int64_t day_first_lead() const;
  // `repeats` is of the rows that add() has returned. The lead of the whole table settles the dates
  // of a column that shows no order itself.
  ColumnProfile finish(const Cases& repeats, int64_t table_day_first_lead) &&;

 private:
  RowSelection add_nulls(const Input& input);
  RowSelection find_key_rows(const Field* fields, Rows rows) const;

  bool may_be_code_;
  const Type* type_ = nullptr;  // known from the first batch on
  uint64_t key_values_ = 0;
  uint64_t key_values_returned_ = 0;
  bool has_deferred_ = false;
  ValueCounts values_;
  Measures measures_;
};

}  // namespace mrclean
