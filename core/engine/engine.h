#pragma once

#include <atomic>
#include <cstdint>

#include "core/engine/chunk_queue.h"
#include "core/engine/observer.h"
#include "core/engine/pipeline.h"
#include "core/engine/result_writer.h"
#include "core/engine/write_queue.h"
#include "core/input/input_set.h"

namespace mrclean {

// How far a job is. The engine writes it, and any thread may look.
struct Progress {
  std::atomic<size_t> phase = 0;    // the stage
  std::atomic<double> done = 0;     // of this stage, from 0 to 1; stays 0 if its size is unknown
  std::atomic<uint64_t> bytes = 0;  // read from the inputs, or merged, in this stage
};

// Runs the stages of a job, one after another, each on all workers.
class Engine {
 public:
  // The sinks share the workspace's memory. The other arguments must outlive the engine.
  Engine(const Job& job, const Workspace& space, Observer& observer, Progress& progress);

  // Starts the sinks from this stage on, for a job that has grown since the engine was made.
  void start_sinks(size_t first_stage);

  // Runs the first stage. Throws LineError where a line is to blame.
  void read(InputSet& inputs, ResultWriter& writer);
  // Runs a later stage. Rows that its source numbers anew get positions from `first_position` on.
  void drain(size_t stage, ResultWriter& writer, uint64_t first_position = 0);
  // Tells the stage's sink that no more rows come. Only a caller who has cut read() or drain()
  // short needs it.
  void end_rows(size_t stage);

  const Tally& tally() const { return tally_; }

 private:
  // What is left to do for a result after its turn.
  struct Writes {
    PendingWrite rows;
    PendingWrite lists;

    void run() const;
    // Leaves the rows to the worker that is writing, if one is.
    void run(WriteQueue& queue, ChunkResult& result) const;
  };

  // Gives the result its places in the files. It must be the result's turn.
  Writes reserve(const ChunkResult& result, ResultWriter& writer);
  // Writes what a result holds so far, in its turn, because it has grown too large.
  void commit_early(const ChunkResult& result, ResultWriter& writer);
  bool numbers_lines() const { return job_.numbers_lines || observer_.wants_discards(); }
  size_t most_queued_bytes() const;
  void read_chunk(Pipeline& pipeline, Bytes& buffer, InputSet& inputs, ChunkQueue& queue,
                  ChunkQueue::Ticket& ticket);

  const Job& job_;
  ThreadPool& pool_;
  Observer& observer_;
  Progress& progress_;
  size_t most_waiting_bytes_;  // of the results that wait for their commit
  size_t largest_result_;
  std::atomic<uint64_t> text_read_ = 0;
  Workspace sink_space_;  // what each sink is given
  Tally tally_;
};

}  // namespace mrclean
