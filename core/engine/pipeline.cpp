#include "core/engine/pipeline.h"

#include <cassert>

namespace mrclean {

StageRun::StageRun(const Job& of_job, size_t stage_index, const Observer& of_observer,
                   ThreadPool& pool, size_t most_result_bytes)
    : job(of_job),
      stage(of_job.stages[stage_index]),
      observer(of_observer),
      largest_result(most_result_bytes) {
  for (size_t step = 0; step < stage.steps.size(); ++step) {
    if (dynamic_cast<ScanStep*>(stage.steps[step].get()) != nullptr)
      scan_turns.try_emplace(step, pool);
  }
}

Pipeline::Pipeline(StageRun& run, size_t worker) : run_(run), worker_(worker) {
  for (size_t step = 0; step <= run.stage.steps.size(); ++step) links_.emplace_back(*this, step);
  for (const auto& [step, turns] : run.scan_turns)
    links_[step].scan_lane = dynamic_cast<ScanStep&>(*run.stage.steps[step]).make_lane();
}

Batch& Pipeline::Link::spare_batch() {
  const StageRun& run = pipeline_.run_;
  if (!batch_) batch_ = std::make_unique<Batch>(run.job.slots, run.stage.origins);
  batch_->report_to(*pipeline_.result_);
  return *batch_;
}

Batch& Pipeline::begin_chunk(ChunkResult& result, ChunkPlace place) {
  result.lists_discards = run_.observer.wants_discards();
  result.input_names = &run_.observer;
  result_ = &result;
  place_ = place;
  lasting_text_ = {};
  // A failed chunk leaves its rows behind.
  for (const auto& [step, turns] : run_.scan_turns) links_[step].scan_lane->clear();
  Batch& batch = links_.front().spare_batch();
  batch.clear();
  return batch;
}

void Pipeline::flush(uint64_t first_position) {
  assert(result_ != nullptr);
  Batch& batch = links_.front().spare_batch();
  batch.seal(first_position);
  run_from(0, batch);
  batch.clear();
}

void Pipeline::end_chunk(bool ends_input) {
  for (auto& [step, turns] : run_.scan_turns) {
    const bool holds_rows = links_[step].scan_lane->footprint() > 0;
    if (holds_rows) carry_over(step);
    turns.end(place_, ends_input);
    if (holds_rows) emit_held_rows(step);
  }
  result_ = nullptr;
}

void Pipeline::run_from(size_t first_step, Batch& batch) {
  const Stage& stage = run_.stage;
  for (size_t step = first_step; step < stage.steps.size(); ++step) {
    if (links_[step].scan_lane) return hold_rows(step, batch);
    stage.steps[step]->apply(batch);
    const bool has_passed_on = stage.steps[step]->pass_on(batch, links_[step + 1]);
    if (has_passed_on) return end_batch();
  }
  batch.settle_discards();
  if (!batch.rows().empty()) stage.sink->add(worker_, batch);
  end_batch();
}

void Pipeline::end_batch() {
  ChunkResult& result = *result_;
  if (!result.discards.empty() || !result.changes.empty()) run_.observer.render(result);
  if (result.size() <= run_.largest_result) return;
  result.commit_early();
  result.clear_rows();
}

void Pipeline::hold_rows(size_t step, Batch& batch) {
  ScanStep::Lane& lane = *links_[step].scan_lane;
  batch.settle_discards();
  if (!batch.rows().empty()) lane.hold(batch, lasting_text_);
  end_batch();
  // A chunk with too much to hold goes on in pieces, and keeps the turn until it ends.
  if (lane.footprint() <= run_.largest_result / run_.scan_turns.size()) return;
  carry_over(step);
  emit_held_rows(step);
}

void Pipeline::carry_over(size_t step) {
  run_.scan_turns.at(step).await(place_);
  const WorkScope in_turn(Work::serial);
  links_[step].scan_lane->carry_over();
}

void Pipeline::emit_held_rows(size_t step) {
  // A tally takes the first discard that it sees for the earliest. But the steps before the scan
  // have already seen later lines than these, so the steps after it count apart.
  Tally all = std::exchange(result_->tally, {});
  ScanStep::Lane& lane = *links_[step].scan_lane;
  lane.emit(links_[step + 1]);
  lane.clear();
  all.append(result_->tally);
  result_->tally = std::move(all);
}

}  // namespace mrclean
