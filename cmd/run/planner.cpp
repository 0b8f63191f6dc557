#include "cmd/run/planner.h"

#include "cmd/run/change_binder.h"
#include "cmd/run/explanation.h"
#include "core/plan/passes.h"

namespace mrclean {
namespace {

class Planner {
 public:
  Planner(const JobRequest& request, const ReadingOptions& reading, InputSet& inputs,
          const Settings& settings, SideFiles& side_files)
      : request_(request),
        inputs_(inputs),
        input_(std::make_unique<UserInput>(reading, inputs)),
        binder_(reading, *input_, settings, side_files) {
    if (!settings.changes.empty()) changes_.emplace(binder_);
  }

  Plan plan() {
    Plan plan;
    bind(plan);
    lower(plan.job);
    plan.needs_header = input_->needs_header();
    plan.aggregates = binder_.aggregates;
    plan.notes = binder_.notes;
    plan.found_files = binder_.side_files().found_files();
    add_reading_advice(binder_.reading(), plan);
    input_->want(binder_.schema(), other_columns());
    if (request_.explains) plan.explanation = explain_input(*input_, inputs_) + steps_explained_;
    plan.job.format = std::move(input_);
    return plan;
  }

  bool has_missed_other_name() { return binder_.schema().has_missed_other_name(); }

 private:
  void bind(Plan& plan) {
    size_t number = 0;
    for (const Operation& operation : request_.operations) {
      if (changes_) {
        changes_->bind(operation);
      } else {
        binder_.bind(operation);
      }
      if (request_.explains)
        steps_explained_ += explain_step(++number, operation, binder_.schema().columns());
    }
    request_.bind_end(binder_, plan);
  }

  void lower(Job& job) {
    Schema& schema = binder_.schema();
    const bool lists_discards = !binder_.settings().rejects.empty();
    const plan::Source source{schema.input_slots()};
    plan::Nodes nodes = binder_.take_nodes();
    FieldStyle style = binder_.field_style();
    if (binder_.reading().trims_in_step) style.trim = Trim::nothing;
    plan::add_implied_steps(nodes, source, schema, style);
    if (changes_) {
      changes_->finish(nodes);
      job.numbers_lines = true;
    }
    plan::settle_order(nodes, schema);
    job.numbers_lines |= plan::add_origins(nodes, source, schema, lists_discards);
    plan::find_carried_slots(nodes, source, schema.slot_count());
    plan::add_stages(std::move(nodes), lists_discards, job);
    job.slots = schema.slots();
    job.watch = schema.watch();
  }

  OtherColumns other_columns() {
    if (binder_.requires_same_columns) return OtherColumns::break_schema;
    const bool loses = binder_.schema().keeps_unknown() && !binder_.writes_late_keys;
    return loses ? OtherColumns::would_be_lost : OtherColumns::pass;
  }

  const JobRequest& request_;
  InputSet& inputs_;
  std::unique_ptr<UserInput> input_;
  Binder binder_;
  std::optional<ChangeBinder> changes_;
  std::string steps_explained_;
};

}  // namespace

Plan plan_job(JobRequest request, ReadingOptions& reading, InputSet& inputs,
              const Settings& settings) {
  reading.trims_in_step = !settings.changes.empty();
  SideFiles side_files(request.operations, request.schemas, inputs.list(), settings);
  Planner planner(request, reading, inputs, settings, side_files);
  try {
    return planner.plan();
  } catch (const Error&) {
    if (!planner.has_missed_other_name()) throw;
  }
  reading.header = true;
  reading.skip = reading.skip.value_or(0);
  return Planner(request, reading, inputs, settings, side_files).plan();
}

}  // namespace mrclean
