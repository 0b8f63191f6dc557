#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "core/engine/collector.h"
#include "core/profile/column_summary.h"
#include "core/profile/late_key_finder.h"
#include "core/profile/repeats.h"

namespace mrclean {

// Merges every row into a profile. Each worker keeps a summary of each column, which it merges into
// the column's total at its end. Only the repeats of rows and keys are counted in shared tables.
//
// It gives no rows to the stage after it, which only counts the repeats that those tables had no
// room for. The job must number its lines.
class Profiler final : public Collector {
 public:
  // The columns that are not in `whole_row` are nested within those that are.
  Profiler(std::vector<ProfiledColumn> columns, Slots whole_row, LateKeyFinder late_key_finder);

  size_t fixed_memory(uint64_t rows) const override;
  void start(Workspace space) override;
  void add(size_t worker, Batch& batch) override;
  void end_rows(size_t worker) override { merge_into_totals(worker); }
  void carry_over(size_t worker, const Shard& shard) override {
    repeats_->carry_over(worker, shard);
  }
  void emit(size_t worker, const Shard& shard, Batch& /*batch*/, const Flush& /*flush*/) override {
    repeats_->count_sorted(worker, shard);
  }

  // Call it once, after the job's last stage.
  Profile finish();
  // Calls `work` with the index of each column, on the job's threads, and waits for them all.
  void for_each_column(const std::function<void(size_t)>& work) const;

 private:
  struct alignas(64) WorkerState {
    // The summaries hold rows whose positions ascend. There are none before the first such row.
    std::vector<ColumnSummary> summaries;
    Position last_position;
    Origin greatest_origin;

    uint64_t rows = 0;
    LateKeys late_keys;
  };

  struct Total {
    Total(const ProfiledColumn& column, size_t value_limit) : summary(column, value_limit) {}

    std::mutex mutex;  // guards the summary while workers merge into it
    ColumnSummary summary;
  };

  // In Repeats, whole rows are a column of their own, after the others.
  uint32_t whole_row_column() const { return static_cast<uint32_t>(columns_.size()); }
  void prepare_summaries(size_t worker, const RowPlace& first);
  void merge_into_totals(size_t worker);
  std::string_view sample_of(Batch& batch, Row row) const;

  std::vector<ProfiledColumn> columns_;
  Slots whole_row_;
  LateKeyFinder late_key_finder_;
  size_t value_limit_;

  // start() sets these.
  ThreadPool* pool_ = nullptr;
  size_t entries_memory_ = 0;  // what the entries of one worker's ValueCounts may take together
  std::vector<WorkerState> workers_;
  std::deque<Total> totals_;
  std::optional<Repeats> repeats_;
};

}  // namespace mrclean
