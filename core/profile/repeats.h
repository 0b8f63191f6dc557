#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/profile/cases.h"
#include "core/profile/row_selection.h"
#include "core/sort/sorter.h"

namespace mrclean {

// Counts exactly the values that repeat in each column, and finds the first repeat by its origin. A
// value is known by its 64-bit hash, and a row by its `order`, which is its origin in one word.
//
// All workers share a column's hash tables. The hash's low bits choose one of them, each has a lock
// of its own, and a worker that finds one locked comes back to it after the others. Once a table
// may grow no more, the values that it lacks go to a sorter, where equal ones meet:
//
//   key:    | hash: 64 bits | column: 32 bits | order: 64 bits, big-endian | position |
//   value:  | sample |
class Repeats {
 public:
  static constexpr size_t longest_sample = 64;

  // Some rows of a batch. The arrays are indexed by Row.
  struct Input {
    uint32_t column;
    Rows rows;
    const uint64_t* hashes;
    const RowPlace* places;
    // Gives padded text of at most longest_sample bytes, which is the same for rows of one hash.
    std::function<std::string_view(Row)> sample_of;
  };

  // `share_done` tells how much of the rows has come, or is 0. It must outlive this.
  Repeats(size_t columns, size_t workers, size_t table_memory,
          const std::atomic<double>& share_done);

  // Workers call it at once, each with its own way into the sorter.
  void add(size_t worker, const Input& input, Sorter::Lane& overflow);

  // These take the sorter's shards, as Collector::carry_over() and Collector::emit() do.
  void carry_over(size_t worker, const Shard& shard);
  void count_sorted(size_t worker, const Shard& shard);

  // Call it only after all shards have been counted.
  Cases of(uint32_t column) const;

 private:
  struct Bucket {
    uint64_t hash;
    uint64_t least_order;  // 0 if the bucket is free
  };

  struct Table {
    std::span<Bucket> buckets() const { return bytes.as_array<Bucket>(); }

    // Prefetching reads these two without the lock, so they may be out of date.
    std::atomic<uintptr_t> address = 0;
    std::atomic<size_t> bucket_count = 0;

    alignas(64) std::mutex mutex;  // guards all below, and is off the line that all workers read
    Bytes bytes;
    size_t size = 0;
    bool is_closed = false;  // to new values, since memory does not allow it to grow
    Cases repeats;
  };

  // The hash's bucket, or the free one where it would be put.
  static Bucket& find(std::span<Bucket> buckets, uint64_t hash);
  std::span<Table> tables_of(uint32_t column) {
    return std::span(tables_).subspan(column * partitions_, partitions_);
  }
  size_t partition_of(uint64_t hash) const { return hash & (partitions_ - 1); }
  void prefetch(const Input& input);
  void add_to_partitions(size_t worker, const Input& input, RowSelection& left_over);
  // The caller of these two holds the table's lock.
  void add_to_table(Table& table, const Input& input, Rows rows, RowSelection& left_over);
  void make_room(Table& table, size_t added);

  size_t partitions_;  // the tables of each column, a power of two
  std::vector<Table> tables_;
  std::atomic<int64_t> free_memory_;
  const std::atomic<double>& share_done_;
  std::string last_value_;                  // the hash and column that end the shards so far
  std::vector<std::string> values_before_;  // for each worker, those just before its shard
};

}  // namespace mrclean
