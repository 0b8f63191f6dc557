#pragma once

#include <cassert>
#include <cstdint>
#include <memory>
#include <string_view>

#include "core/engine/sink.h"
#include "core/sort/sorter.h"

namespace mrclean {

// A sink that is also the source of the next stage. It turns rows into records for its sorter, and
// sorted shards back into rows. One worker calls summarize(), carry_over() and emit() for a shard,
// in that order.
class Collector : public Sink {
 public:
  // Does the work for carry_over() that needs no earlier shard, side by side with other workers.
  virtual void summarize(size_t /*worker*/, const Shard& /*shard*/) {}
  // Hands state on from one shard to the next. It is called in key order, one shard at a time.
  virtual void carry_over(size_t /*worker*/, const Shard& /*shard*/) {}
  // Adds rows to the batch, and calls `flush` whenever it has no room.
  virtual void emit(size_t worker, const Shard& shard, Batch& batch, const Flush& flush) = 0;
  // After all shards, it gives the rows that it has held back, or the total of no rows. `position`
  // is the first that no shard has had.
  virtual void emit_last(uint64_t /*position*/, bool /*had_records*/, Batch& /*batch*/,
                         const Flush& /*flush*/) {}

  // Accounts for the records that the reducer took away.
  virtual void count_removed(uint64_t count, Tally& tally) const { tally.merged += count; }
  // Returns a prefix of the key. On a cluster, records that share it must reach one collector.
  virtual std::string_view unit_of(SortRecord record) const { return record.key(); }

  // The table that a join takes in at end_rows(), besides the stage's rows.
  virtual const Sink* second_source() const { return nullptr; }

  Sorter& sorter() {
    assert(sorter_ != nullptr);  // start() has been called
    return *sorter_;
  }

 protected:
  void start_sorter(const Workspace& space, const Reducer* reducer) {
    sorter_ = std::make_unique<Sorter>(space.pool, space.memory, space.spill_folder, reducer,
                                       space.input);
  }

 private:
  std::unique_ptr<Sorter> sorter_;
};

}  // namespace mrclean
