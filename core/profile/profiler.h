#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "core/engine/collector.h"
#include "core/profile/column_summary.h"

namespace mrclean {

// Merges every row into a profile. It gives no rows to the stage after it, which only counts the
// repeats. The job must number its lines.
class Profiler final : public Collector {
 public:
  // Columns that are not in `whole_row` are nested. `late_keys` may be no_slot.
  Profiler(std::vector<ProfiledColumn> columns, Slots whole_row, Slot late_keys);

  size_t fixed_memory(uint64_t rows) const override;
  void start(Workspace space) override;
  void add(size_t worker, Batch& batch) override;
  void end_rows(size_t worker) override { empty_into_whole(lanes_[worker]); }
  void carry_over(size_t worker, const Shard& shard) override {
    repeats_->carry_over(worker, shard);
  }
  void emit(size_t worker, const Shard& shard, Batch& /*batch*/, const Flush& /*flush*/) override {
    repeats_->count(worker, shard);
  }

  Profile finish();

 private:
  // One worker's rows, for as long as they come in order.
  struct alignas(64) Lane {
    std::vector<ColumnSummary> columns;
    Position last_position;
    uint64_t rows = 0;
    Cases late_keys;
  };

  std::vector<ColumnSummary> empty_columns() const;
  std::string_view sample_of(Batch& batch, Row row) const;
  void empty_into_whole(Lane& lane);

  std::vector<ProfiledColumn> columns_;
  Slots whole_row_;
  Slot late_keys_;
  size_t value_limit_;
  std::vector<Lane> lanes_;
  std::mutex whole_mutex_;
  std::vector<ColumnSummary> whole_;
  std::optional<Repeats> repeats_;  // the rows are a column of their own, after the others
};

}  // namespace mrclean
