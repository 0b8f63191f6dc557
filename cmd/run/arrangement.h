#pragma once

#include <optional>
#include <vector>

#include "cmd/cli/options.h"
#include "core/collect/collectors.h"
#include "core/data/schema.h"
#include "core/engine/job.h"

namespace mrclean {

// The part of a job that needs all rows: dedupe, group, sort, top and split, in that order.
class Arrangement {
 public:
  void add_options(Options& options);

  bool groups() const { return group_ || !aggregations_.empty(); }
  bool splits() const { return split_by_.has_value(); }
  bool dedupes_whole_rows() const;

  // After the row steps. Adds those that feed --agg, and leaves the output's columns in the schema.
  // Unless it is no_slot, `other_members` travels with each row as one more column.
  void find_columns(Schema& schema, const Dialect& dialect, Slot other_members, Job& job);
  // After that, once the job has its encoder.
  void add_collectors(const Dialect& dialect, Job& job) const;

 private:
  void find_grouping(Schema& schema, const Dialect& dialect, Job& job);
  void find_order(Schema& schema);

  std::optional<Argument> dedupe_, group_, sort_, per_, split_by_;
  std::vector<Argument> aggregations_;
  std::optional<uint64_t> top_;

  std::vector<Slot> dedupe_keys_;
  Grouping grouping_;
  std::vector<SortKey> sort_keys_;
  std::vector<Slot> per_keys_;
  Slot split_key_ = no_slot;
  std::vector<Slot> final_slots_;  // all that is read after grouping
};

}  // namespace mrclean
