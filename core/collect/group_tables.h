#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <span>
#include <string_view>

#include "core/collect/accumulator.h"
#include "core/data/key_table.h"

namespace mrclean {

// Groups and their states, for as long as they fit the memory. Each worker has a table of its own.
// Where nearly every row brings a new key, each would come to hold most of the keys, so from then
// on the workers share tables, among which the keys are divided by hash. That takes 19% off a
// job with 650,000 keys on two threads. Workers call it at once.
class GroupTables {
 public:
  // Takes over a group that is forgotten: its key, and its states as Accumulators::save wrote them.
  using Emit = std::function<void(size_t worker, std::string_view key, std::string_view saved)>;

  // `memory` is for each worker. The accumulators must outlive it.
  GroupTables(const Accumulators& accumulators, size_t workers, size_t memory, Emit emit);

  // Adds some live rows. `keys` is indexed by Row. Returns how many rows began a group.
  size_t add(size_t worker, Batch& batch, Rows rows, std::span<const HashedKey> keys);
  // Emits the groups that are left. Each worker must call it, once none has more to add.
  void finish(size_t worker);

 private:
  struct alignas(64) Table {
    explicit Table(size_t most_bytes) : memory(most_bytes), keys(most_bytes) {}

    size_t footprint() const { return keys.footprint() + arena.footprint(); }
    bool is_full(size_t most_bytes) const {
      return footprint() > most_bytes || rows + most_rows > Accumulator::most_added;
    }
    bool has_mostly_new_keys() const;

    size_t memory;
    KeyTable keys;
    Arena arena;
    uint64_t rows = 0;
  };
  struct SharedTable {
    explicit SharedTable(size_t memory) : table(memory) {}

    Table table;
    std::mutex mutex;
  };

  size_t fold(Table& table, Batch& batch, Rows rows, std::span<const HashedKey> keys) const;
  size_t add_to_shared(size_t worker, Batch& batch, Rows rows, std::span<const HashedKey> keys);
  void empty(size_t worker, Table& table) const;

  const Accumulators& accumulators_;
  Emit emit_;
  std::deque<Table> own_;
  std::deque<SharedTable> shared_;
  std::atomic<bool> shares_ = false;
};

}  // namespace mrclean
