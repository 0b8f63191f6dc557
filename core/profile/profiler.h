#pragma once

#include <mutex>
#include <vector>

#include "core/engine/sink.h"
#include "core/profile/column_summary.h"

namespace mrclean {

// Merges every row into a profile.
class Profiler final : public Sink {
 public:
  // `late_keys` may be no_slot.
  Profiler(std::vector<Column> columns, Slot late_keys);

  void start(Workspace space) override { lanes_.resize(space.pool.size()); }
  void add(size_t worker, Batch& batch) override;
  void end_rows(size_t worker) override { empty_into_whole(lanes_[worker]); }

  // Only the job's tally has true line numbers.
  Profile finish(const Tally& total);

 private:
  // One worker's rows, for as long as they come in input order.
  struct alignas(64) Lane {
    std::vector<ColumnSummary> columns;
    Position last_position;
  };

  std::vector<ColumnSummary> empty_columns() const;
  void empty_into_whole(Lane& lane);
  std::vector<Column> columns_;
  Slot late_keys_;
  size_t value_limit_;
  std::vector<Lane> lanes_;
  std::mutex whole_mutex_;
  std::vector<ColumnSummary> whole_;
};

}  // namespace mrclean
