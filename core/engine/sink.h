#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "core/data/batch.h"
#include "core/sort/sorter.h"
#include "core/system/thread_pool.h"

namespace mrclean {

// The threads, memory and disk that a sink may use.
struct Workspace {
  ThreadPool& pool;
  size_t memory;
  std::string spill_folder;
  InputProgress input{};

  // Sets some memory aside for a hash table on each worker, and returns the size of one.
  size_t take_table_memory() {
    constexpr size_t most_for_each = size_t{256} << 20;
    const size_t each = std::min(memory / 3 / pool.size(), most_for_each);
    memory -= each * pool.size();
    return each / 2;  // a table holds its old memory while it grows
  }
};

// Where the rows of a stage end. Workers call it at once, each with its own number. This one
// takes nothing, which suits a stage that gives no rows.
class Sink {
 public:
  virtual ~Sink() = default;

  // About the most that each worker holds and cannot spill, given a bound on the rows.
  virtual size_t fixed_memory(uint64_t /*rows*/) const { return 0; }
  // NOLINTNEXTLINE(performance-unnecessary-value-param): a sink takes memory out of its copy
  virtual void start(Workspace /*space*/) {}
  virtual void add(size_t /*worker*/, Batch& /*batch*/) {}
  // It is called once for each worker, after the last add() of any.
  virtual void end_rows(size_t /*worker*/) {}
};

}  // namespace mrclean
