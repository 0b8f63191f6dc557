#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/data/key_table.h"
#include "core/engine/sink.h"
#include "core/join/spill_buffer.h"
#include "core/join/table_row.h"

namespace mrclean {

// The table of a join. It is filled as the sink of a job of its own, in memory for as long as its
// workspace lasts, and on disk after that. If it has stayed in memory, it can be indexed by key.
// Rows are partitioned by their hash from the start, so that threads can index partitions side by
// side.
class JoinTable final : public Sink {
 public:
  // The rows of one key, in their order.
  struct Matches {
    uint64_t count = 0;
    const char* fields = nullptr;  // those of each row, packed
  };

  explicit JoinTable(Slots keys) : keys_(std::move(keys)) {}
  const Slots& keys() const { return keys_; }
  // Sets the columns that are wanted of each row, before the table is filled. A full join wants the
  // keys after its others, for their kinds.
  void keep(Slots columns) { columns_ = std::move(columns); }

  void start(Workspace space) override;
  void add(size_t worker, Batch& batch) override;
  void end_rows(size_t worker) override;

  // The rest is for a table that has been filled.
  bool fits_memory() const { return fits_; }
  // About the memory that it takes from now on.
  size_t footprint() const { return fits_ ? footprint_.load() : 0; }
  uint64_t bytes_spilled() const;
  size_t longest_row() const;

  // Gives one of `workers` its share of the rows, in no order. The table must have no index.
  void for_each_row(size_t worker, size_t workers,
                    const std::function<void(const TableRow&)>& visit) const;

  // The table must fit the memory. Afterwards, any number of threads may search it.
  void build_index(ThreadPool& pool);
  bool has_index() const { return !index_.empty(); }
  // The least key that several rows have, if any.
  std::optional<std::string> repeated_key() const;
  // `keys` and the result are indexed by Row. The result lives in `arena`.
  std::span<const Matches> find(Rows rows, std::span<const HashedKey> keys, Arena& arena) const;

  // Returns the least key for which `is_wanted` holds, if any. All workers call `is_wanted` at
  // once.
  std::optional<std::string> search_keys(ThreadPool& pool,
                                         const std::function<bool(std::string_view)>& is_wanted);

 private:
  static constexpr size_t partition_count = 64;

  // What one worker has been given.
  struct alignas(64) Lane {
    explicit Lane(const std::string& spill_folder) : spilled(spill_folder) {}

    std::array<Bytes, partition_count> partitions;
    size_t held_bytes = 0;
    size_t longest_row = 0;
    SpillBuffer spilled;
  };

  struct PartitionIndex {
    // A key's value is | size of the rest: varint | count of rows: varint | each row's fields |
    KeyTable table;
    std::optional<std::string> repeated_key;
  };

  // A KeyTable uses the low half of the hash, so the high half chooses the partition.
  static size_t partition_of(const HashedKey& key) { return (key.hash >> 32) % partition_count; }
  static void spill(Lane& lane);
  void index_partition(size_t partition);

  Slots keys_;
  Slots columns_;
  size_t memory_ = 0;
  std::atomic<size_t> footprint_ = 0;
  std::atomic<bool> fits_ = true;
  std::deque<Lane> lanes_;
  std::vector<PartitionIndex> index_;
};

}  // namespace mrclean
