#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "cmd/session/ledger.h"
#include "cmd/session/side_table.h"
#include "cmd/spark/cluster.h"
#include "cmd/spark/saved_list.h"

namespace mrclean::spark {

struct ShuffledTable;

// Runs each stage of a job as a stage of Spark's.
class Scheduler {
 public:
  // The arguments must outlive it.
  Scheduler(Cluster& cluster, const Plan& plan, std::span<const Input> inputs, Ledger& ledger,
            std::string scratch);

  // Runs all stages, and returns the counts of the whole job. Each of the tables is read in the
  // stage that gathers the rows which it is joined with.
  Tally run(std::deque<ShuffledTable>& tables);

  // The members below may be called only after run().

  // The output's files: one for each key, named by it, or else the parts in order.
  std::vector<StoredFile> whole_files();
  SavedList saved(List list) const { return {list, listings_[list], split_starts_}; }
  // Has an executor write a list to a new file in the folder `scratch`.
  StoredFile write_list(const SavedList& list, const std::string& scratch);

 private:
  std::vector<std::string> reading_tasks(std::optional<size_t> table) const;
  std::vector<Outcome> run_stage(size_t stage, ShuffledTable* table);
  std::vector<std::string> find_splitters(StageOrder order, std::span<const std::string> tasks,
                                          const ShuffledTable* table);
  void take_outcomes(size_t stage, std::span<Outcome> outcomes);
  void finish_table(ShuffledTable& table, std::span<Outcome> outcomes);
  void enter_in_ledger(std::span<Outcome> outcomes);
  void place_origins(Tally& tally) const;
  std::vector<StoredFile> make_files(Goal goal, std::span<const std::string> tasks,
                                     const std::string& scratch);

  Cluster& cluster_;
  const Plan& plan_;
  std::span<const Input> inputs_;
  Ledger& ledger_;
  std::string scratch_;
  uint64_t input_size_ = 0;
  uint64_t split_size_;
  uint64_t range_size_;                     // of a shuffle
  std::vector<std::vector<Split>> splits_;  // of each task that reads
  size_t ranges_ = 0;                       // of the last shuffle
  Tally total_;
  SplitStarts split_starts_;
  PerList<std::vector<StoredFile>> listings_;
  std::vector<StoredFile> pieces_;
};

// A join's table that is too large to ship. It has an account of its own.
struct ShuffledTable {
  // `list` may be null. The arguments must outlive it.
  ShuffledTable(Cluster& cluster, SideTable& of_join, size_t place_in_plan, Output* list,
                const std::string& scratch)
      : table(of_join),
        place(place_in_plan),
        rejects(list),
        ledger(table.settings, table.plan, table.inputs->list(), {rejects, nullptr}),
        reading(cluster, table.plan, table.inputs->list(), ledger, scratch) {}

  SideTable& table;
  size_t place;
  Output* rejects;
  Ledger ledger;
  Scheduler reading;
};

}  // namespace mrclean::spark
