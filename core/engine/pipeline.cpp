#include "core/engine/pipeline.h"

namespace mrclean {

Pipeline::Pipeline(const Job& job, const Observer& observer, size_t stage, size_t worker,
                   size_t largest_result)
    : job_(job),
      observer_(observer),
      stage_(job.stages[stage]),
      worker_(worker),
      largest_result_(largest_result) {
  for (size_t step = 0; step <= stage_.steps.size(); ++step) links_.emplace_back(*this, step);
}

Batch& Pipeline::begin(ChunkResult& result) {
  result.lists_discards = observer_.wants_discards();
  result.input_names = &observer_;
  result_ = &result;
  Batch& batch = links_.front().spare_batch();
  batch.clear();  // a failed chunk leaves its rows behind
  return batch;
}

void Pipeline::flush(uint64_t first_position) {
  Batch& batch = links_.front().spare_batch();
  batch.seal(first_position);
  links_.front().push(batch);
  batch.clear();
}

Batch& Pipeline::Link::spare_batch() {
  if (!batch_) batch_ = std::make_unique<Batch>(pipeline_.job_.slots, pipeline_.stage_.origins);
  batch_->report_to(*pipeline_.result_);
  return *batch_;
}

void Pipeline::Link::push(Batch& batch) {
  const Stage& stage = pipeline_.stage_;
  for (size_t step = step_; step < stage.steps.size(); ++step) {
    stage.steps[step]->apply(batch);
    if (stage.steps[step]->pass_on(batch, pipeline_.links_[step + 1])) return pipeline_.end_batch();
  }
  batch.settle_discards();
  if (!batch.rows().empty()) stage.sink->add(pipeline_.worker_, batch);
  pipeline_.end_batch();
}

void Pipeline::end_batch() {
  ChunkResult& result = *result_;
  if (!result.discards.empty() || !result.changes.empty()) observer_.render(result);
  if (result.size() <= largest_result_) return;
  result.commit_early();
  result.clear_rows();
}

}  // namespace mrclean
