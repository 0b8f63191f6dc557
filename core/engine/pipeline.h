#pragma once

#include <cstdint>
#include <deque>
#include <memory>

#include "core/engine/job.h"
#include "core/engine/observer.h"

namespace mrclean {

// One worker's way through a stage: its batches, the steps, and the sink.
class alignas(64) Pipeline {
 public:
  // The job and the observer must outlive it. A result that grows past `largest_result` is
  // committed early.
  Pipeline(const Job& job, const Observer& observer, size_t stage, size_t worker,
           size_t largest_result);

  // The batch for a source to fill, which from now on reports to `result`.
  Batch& begin(ChunkResult& result);
  // Takes that batch through the stage, and clears it.
  void flush(uint64_t first_position = 0);

 private:
  // The stage from one step on.
  class Link final : public Downstream {
   public:
    Link(Pipeline& pipeline, size_t step) : pipeline_(pipeline), step_(step) {}
    void push(Batch& batch) override;
    Batch& spare_batch() override;

   private:
    Pipeline& pipeline_;
    size_t step_;
    std::unique_ptr<Batch> batch_;
  };

  void end_batch();

  const Job& job_;
  const Observer& observer_;
  const Stage& stage_;
  size_t worker_;
  size_t largest_result_;
  ChunkResult* result_ = nullptr;
  std::deque<Link> links_;
};

}  // namespace mrclean
