#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/input/inputs.h"
#include "core/system/thread_pool.h"

namespace mrclean {

// Hands out the work of reading, and commits its results in input order. A worker takes the
// earliest work that is free, so it moves on to later inputs while a stream keeps another busy.
// Bounds on what may wait for its commit give back-pressure. All workers call it at once.
class ChunkQueue {
 public:
  // Step 0 of an input is to open it, and step n to read its block n - 1.
  struct Ticket {
    size_t input;
    uint64_t step;
    std::unique_ptr<ChunkResult> result;
    bool ends_input = false;  // known after release()
  };
  // What is left of a commit once the next may begin. The result lives until it has been called.
  using Remainder = std::function<void()>;
  // It is called in the order of the tickets, on one worker at a time.
  using Commit = std::function<Remainder(size_t input, ChunkResult& result, bool ends_input)>;

  ChunkQueue(std::span<const Input> inputs, ThreadPool& pool, size_t most_waiting_bytes,
             Commit commit);

  // Waits for work, and returns none once all is handed out. The worker has the input to itself
  // until release(), unless the input's number of steps is known.
  std::optional<Ticket> take();
  // Lets others at the input again, and gives its number of steps if that is now known.
  void release(Ticket& ticket, std::optional<uint64_t> step_count);
  // Returns when all earlier tickets are committed. No later one is until this one is finished.
  void await_turn(const Ticket& ticket);
  // The ticket must have been released. Commits whatever is next in order, unless another worker is
  // doing that.
  void finish(Ticket ticket);

 private:
  struct OpenInput {
    bool busy = false;  // a worker has it to itself
    uint64_t issued = 0;
    uint64_t committed = 0;
    std::optional<uint64_t> step_count;
    std::map<uint64_t, std::unique_ptr<ChunkResult>> finished;

    bool has_more() const { return !step_count || issued < *step_count; }
  };

  OpenInput& open_input(size_t index);
  std::optional<size_t> pick_input();
  void await_change(std::unique_lock<std::mutex>& lock);
  bool commit_next(std::unique_lock<std::mutex>& lock);
  void announce();

  std::span<const Input> inputs_;
  ThreadPool& pool_;
  size_t most_waiting_bytes_;
  Commit commit_;
  std::atomic<uint64_t> changes_ = 0;  // counts what a waiting worker should look at

  std::mutex mutex_;  // guards the members below
  size_t first_open_ = 0;
  std::deque<OpenInput> open_;
  std::vector<size_t> unfinished_;  // the open inputs that have more to hand out
  size_t waiting_bytes_ = 0;        // of the results that are finished and not yet written
  bool committing_ = false;
  std::vector<std::unique_ptr<ChunkResult>> spare_results_;
};

}  // namespace mrclean
