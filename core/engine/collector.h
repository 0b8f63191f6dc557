#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "core/engine/sink.h"
#include "core/sort/sorter.h"

namespace mrclean {

// A sink that is also the source of the next stage. It turns rows into records for its sorter, and
// sorted shards back into rows.
class Collector : public Sink {
 public:
  // Called in key order, one shard at a time, before the same worker emits the shard: the place to
  // hand state on from one shard to the next.
  virtual void carry_over(size_t /*worker*/, const Shard& /*shard*/) {}
  // Adds rows to the batch, and calls `flush` whenever it has no room.
  virtual void emit(size_t worker, const Shard& shard, Batch& batch, const Flush& flush) = 0;
  // After all shards: gives the rows that it has held back, or the total of no rows. `position` is
  // the first that no shard has had.
  virtual void emit_last(uint64_t /*position*/, bool /*had_records*/, Batch& /*batch*/,
                         const Flush& /*flush*/) {}

  // Accounts for the records that the reducer took away.
  virtual void count_removed(uint64_t count, Tally& tally) const { tally.merged += count; }
  // A start of the key. Records that share it must reach one collector.
  virtual std::string_view unit_of(SortRecord record) const { return record.key(); }

  // The table that a join takes in at end_rows(), besides the stage's rows.
  virtual const Sink* second_source() const { return nullptr; }

  Sorter& sorter() { return *sorter_; }

 protected:
  void start_sorter(const Workspace& space, const Reducer* reducer) {
    sorter_ = std::make_unique<Sorter>(space.pool, space.memory, space.spill_folder, reducer,
                                       space.input);
  }

 private:
  std::unique_ptr<Sorter> sorter_;
};

}  // namespace mrclean
