#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string_view>

#include "core/engine/chunk_turns.h"
#include "core/engine/job.h"
#include "core/engine/observer.h"
#include "core/engine/scan_step.h"

namespace mrclean {

// What the pipelines of all workers share while a stage runs.
struct StageRun {
  // The arguments must outlive it.
  StageRun(const Job& of_job, size_t stage_index, const Observer& of_observer, ThreadPool& pool,
           size_t most_result_bytes);

  const Job& job;
  const Stage& stage;
  const Observer& observer;
  size_t largest_result;                    // a result that grows past it is committed early
  std::map<size_t, ChunkTurns> scan_turns;  // for each ScanStep, by its index among the steps
};

// One worker's way through a stage: its batches, the steps, and the sink.
class alignas(64) Pipeline {
 public:
  Pipeline(StageRun& run, size_t worker);

  // Returns the batch for the source to fill, which from now on reports to `result`.
  Batch& begin_chunk(ChunkResult& result, ChunkPlace place);
  // Says that this text stays valid until end_chunk(), so that held rows need not copy from it.
  void set_lasting_text(std::string_view text) { lasting_text_ = text; }
  // Takes the source's batch through the stage, and clears it.
  void flush(uint64_t first_position = 0);
  // Sends on the rows that scan steps have held back. A chunk that has failed need not call it.
  void end_chunk(bool ends_input);

 private:
  // The stage from one step on.
  class Link final : public Downstream {
   public:
    Link(Pipeline& pipeline, size_t step) : pipeline_(pipeline), step_(step) {}
    void push(Batch& batch) override { pipeline_.run_from(step_, batch); }
    Batch& spare_batch() override;

    std::unique_ptr<ScanStep::Lane> scan_lane;  // set if its step is a ScanStep

   private:
    Pipeline& pipeline_;
    size_t step_;
    std::unique_ptr<Batch> batch_;
  };

  void run_from(size_t first_step, Batch& batch);
  void end_batch();
  void hold_rows(size_t step, Batch& batch);
  void carry_over(size_t step);
  void emit_held_rows(size_t step);

  StageRun& run_;
  size_t worker_;
  ChunkResult* result_ = nullptr;
  ChunkPlace place_;
  std::string_view lasting_text_;
  std::deque<Link> links_;  // one for each step, and one for the sink
};

}  // namespace mrclean
