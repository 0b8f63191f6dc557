#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/engine/chunk_queue.h"
#include "core/engine/input_set.h"
#include "core/engine/job.h"
#include "core/engine/parcel_writer.h"
#include "core/engine/progress.h"

namespace mrclean {

// Hears of the inputs in input order, on one thread at a time.
class ReadObserver {
 public:
  virtual ~ReadObserver() = default;

  virtual bool wants_discards() const = 0;
  // If not, as in the middle of an input, a LineError is thrown on for someone who does.
  virtual bool knows_line_numbers() const { return true; }
  // Ends the reading early, which only a crew of one may do.
  virtual bool has_enough() const { return false; }
  // Their lines count from `first_line`, itself from 0.
  virtual void on_discards(size_t input, uint64_t first_line, std::span<const Discard> all) = 0;
  virtual void on_input(size_t input, const Tally& tally, std::span<const std::string> notes) = 0;
};

// With "file:line: " before it. The error's line counts from `first_line`, itself from 0.
Error placed(const LineError& error, const Input& input, uint64_t first_line);

// On a cluster, the part of a collector's keys that one process has. There are several only if
// the collector has rows.
struct KeyRange {
  size_t index;
  size_t count;
};

// Runs a job: read() takes every chunk through the steps, then drain() empties each collector into
// the next, and the last into the output.
class Engine {
 public:
  // The collectors share the workspace's memory. The job and `progress` must outlive the engine.
  // With a range, the crew must be of one.
  Engine(Job& job, const Workspace& space, Progress& progress, std::optional<KeyRange> range = {});

  void read(InputSet& inputs, ParcelWriter& writer, ReadObserver& observer);
  void drain(size_t collector, ParcelWriter& writer);
  const Tally& tally() const { return tally_; }

 private:
  struct alignas(64) Worker {
    Batch batch;
    Bytes buffer;
  };

  void read_chunk(size_t worker, InputSet& inputs, ChunkQueue& queue, ChunkQueue::Ticket& ticket,
                  bool keep_discards);
  void send(size_t worker, size_t collector, Parcel& parcel);
  void end_rows(size_t collector);

  Job& job_;
  Crew& crew_;
  Progress& progress_;
  std::optional<KeyRange> range_;
  uint64_t first_shard_ = 0;
  size_t most_waiting_bytes_;
  std::vector<Worker> workers_;
  Tally tally_;
};

}  // namespace mrclean
