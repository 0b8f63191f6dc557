#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "core/collect/collector.h"
#include "core/profile/column_summary.h"

namespace mrclean {

// Merges every row into a profile, and gives out its text in place of rows.
class Profiler final : public Collector {
 public:
  using Render = std::function<std::string(const Profile&, const Tally& total)>;

  // The columns are in the first slots. `late_keys` may be no_slot.
  Profiler(std::vector<std::string> names, Slot late_keys, Dialect dialect, Render render);

  void start(Workspace space) override;
  void add(size_t worker, Batch& batch) override;
  void end_rows(size_t worker) override { empty_into_whole(lanes_[worker]); }
  // Between reading and draining: only the job's tally has true line numbers.
  void set_total(const Tally& total) { total_ = total; }
  void emit(const Shard& /*shard*/, Outlet& /*outlet*/) override {}
  void emit_without_rows(Outlet& outlet) override;

 private:
  // One worker's rows, for as long as they come in input order.
  struct alignas(64) Lane {
    std::vector<ColumnSummary> columns;
    uint64_t last_position = 0;
  };

  std::vector<ColumnSummary> empty_columns() const;
  void empty_into_whole(Lane& lane);
  size_t late_keys_number() const { return names_.size() * trait_count; }

  std::vector<std::string> names_;
  Slot late_keys_;
  Dialect dialect_;
  Render render_;
  size_t value_limit_;
  std::vector<Lane> lanes_;
  std::mutex whole_mutex_;
  std::vector<ColumnSummary> whole_;
  Tally total_;
};

}  // namespace mrclean
