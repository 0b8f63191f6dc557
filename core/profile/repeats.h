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
#include "core/sort/sorter.h"

namespace mrclean {

// Exact counts of the values that repeat in each column, and the first repeat by its origin. A
// value is known by its 64-bit hash. Each column has tables of them, which all workers share. The
// hash's low bits choose the table, so that many workers do not wait for one lock. Once a table
// may grow no more, the values that it lacks go to a sorter:
//
//   key:    | hash | column | order, big-endian | position |
//   value:  | sample |
class Repeats {
 public:
  static constexpr size_t longest_sample = 64;
  // Gives padded text, which must be the same for rows of one hash.
  using Sample = std::function<std::string_view(Row)>;

  // `share_done` tells how much of the rows have come, or is 0. It must outlive this.
  Repeats(size_t columns, size_t workers, size_t table_memory,
          const std::atomic<double>& share_done);

  // `hashes` and `places` are indexed by Row. Other work between the two hides the wait for memory.
  void prefetch(uint32_t column, Rows rows, const uint64_t* hashes) const;
  void add(size_t worker, uint32_t column, Rows rows, const uint64_t* hashes,
           std::span<const RowPlace> places, const Sample& sample, Sorter::Lane& lane);

  // As a Collector's.
  void carry_over(size_t worker, const Shard& shard);
  void count(size_t worker, const Shard& shard);

  Cases of(uint32_t column) const;

 private:
  struct Cell {
    uint64_t hash;
    uint64_t order;  // the least; 0 in a free cell
  };

  struct Table {
    std::span<Cell> cells() { return bytes.as_array<Cell>(); }
    // The hash's cell, or the free one where it would be put.
    Cell& find(uint64_t hash);

    std::atomic<uintptr_t> address = 0;  // of the cells, for prefetch(), which may be out of date
    std::atomic<size_t> cell_count = 0;
    alignas(64) std::mutex mutex;  // guards all else, and is off the line that all workers read
    Bytes bytes;
    size_t size = 0;
    bool is_closed = false;
    Cases repeats;
  };

  size_t part_of(uint64_t hash) const { return hash & (parts_ - 1); }
  void make_room(Table& table, size_t count);
  // Takes the table's lock. Writes the rows that found no room to `left_over`, and returns its end.
  Row* add_to(Table& table, Rows rows, const uint64_t* hashes, std::span<const RowPlace> places,
              const Sample& sample, Row* left_over);

  size_t parts_;  // the tables of each column, a power of two
  std::vector<Table> tables_;
  std::atomic<int64_t> free_memory_;
  const std::atomic<double>& share_done_;
  std::string last_;
  std::vector<std::string> firsts_;  // the value before each worker's shard
};

}  // namespace mrclean
