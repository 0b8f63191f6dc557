#pragma once

#include <memory>
#include <string>

#include "core/data/batch.h"
#include "core/data/decoder.h"
#include "core/data/parcel.h"
#include "core/sort/sorter.h"

namespace mrclean {

struct Workspace {
  Crew& crew;
  size_t memory;
  std::string spill_folder;
  // On a cluster each process has one range of the keys, and numbers its shards from here.
  uint64_t first_shard = 0;

  // Sets some memory aside for a hash table on each worker, and returns the size of one.
  size_t take_table_memory();
};

// Where a shard's rows go: into the batch, for whatever follows, or as text into the parcel.
struct Outlet {
  Batch& batch;
  const Flush& flush;
  Parcel& parcel;

  // Adds the row whose fields were just written.
  void add_row(uint64_t position) {
    batch.set_position(static_cast<Row>(batch.size()), position);
    batch.add_row({}, 0);
    if (batch.room() == 0) flush();
  }
};

// A step that needs all rows before it can give any. It turns rows into records for its sorter,
// and sorted shards back into rows. Workers call it at once, each with its own number.
class Collector {
 public:
  virtual ~Collector() = default;

  virtual void start(Workspace space) = 0;
  virtual void add(size_t worker, Batch& batch) = 0;
  // After the worker's last add().
  virtual void end_rows(size_t /*worker*/) {}
  virtual void emit(const Shard& shard, Outlet& outlet) = 0;
  // Where it was given no rows. A total makes one all the same.
  virtual void emit_without_rows(Outlet& /*outlet*/) {}
  // Accounts for the records that the reducer took away.
  virtual void count_removed(uint64_t count, Tally& tally) const { tally.merged += count; }
  // A start of the key. Records that share it must be in one range of keys.
  virtual std::string_view unit_of(const SortEntry& entry) const { return entry.record.key(); }

  Sorter& sorter() { return *sorter_; }

 protected:
  void start_sorter(const Workspace& space, const Reducer* reducer) {
    sorter_ = std::make_unique<Sorter>(space.crew, space.memory, space.spill_folder, reducer);
  }

 private:
  std::unique_ptr<Sorter> sorter_;
};

}  // namespace mrclean
