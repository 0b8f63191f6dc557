#include "cmd/run/planner.h"

#include <cassert>
#include <set>

#include "cmd/run/change_binder.h"
#include "cmd/run/explanation.h"
#include "core/plan/passes.h"

// A job is planned in parts. A part is bound as far as a pivot whose values only the rows can tell,
// or else to the end. It is lowered once the tables of its joins have been read, since their sizes
// decide how those run. Most jobs are one part with no table, and so are whole at once.
namespace mrclean {
namespace {

// Whether some column's first rows are day-first, though not every column of dates is.
bool mixes_date_orders(const InputColumns& columns) {
  std::set<FieldKind> kinds;
  for (const auto& [name, traits] : columns.traits) {
    if (traits.has_slashed_dates) kinds.insert(traits.kind);
  }
  return kinds.contains(FieldKind::day_first_text) && kinds.contains(FieldKind::text);
}

// A job may be bound twice, but its side files can be read only once. This is what both tries
// share.
struct SharedRequest {
  SharedRequest(JobRequest of_job, const ReadingOptions& reading, const InputSet& inputs,
                const Settings& settings)
      : request(std::move(of_job)),
        side_files(request.operations, request.schemas, reading, inputs.list(), settings) {}

  JobRequest request;
  SideFiles side_files;
};

class Planner {
 public:
  Planner(std::shared_ptr<SharedRequest> shared, const ReadingOptions& reading, InputSet& inputs,
          const Settings& settings)
      : shared_(std::move(shared)),
        request_(shared_->request),
        inputs_(inputs),
        input_(std::make_unique<UserInput>(reading, inputs)),
        binder_(reading, *input_, settings, shared_->side_files) {
    if (!settings.changes.empty()) changes_.emplace(binder_);
  }

  // Binds the first part, and lowers it unless it must wait for a table.
  Plan begin() {
    Plan plan;
    bind_part(plan);
    source_.slots = binder_.schema().input_slots();
    plan.needs_header = input_->needs_header();
    plan.aggregates = binder_.aggregates;
    plan.mixes_date_orders = mixes_date_orders(input_->shape().columns);
    plan.found_files = binder_.side_files().found_files();
    plan.tables = binder_.side_files().tables();
    for (SideTable* table : plan.tables)
      table->plan.aggregates = plan.aggregates && table->may_add_rows;
    add_reading_advice(binder_.reading(), plan);
    input_->want(binder_.schema(), other_columns());
    if (request_.explains) plan.explanation = explain_input(*input_, inputs_) + explain_steps();
    plan.job.format = std::move(input_);
    if (binder_.awaits_tables()) {
      plan.extend = [this](Plan& grown, const ReadTable& read) { finish_part(grown, read); };
    } else {
      finish_part(plan, nullptr);
    }
    return plan;
  }

  bool has_missed_other_name() { return binder_.schema().has_missed_other_name(); }

 private:
  void bind_part(Plan& plan) {
    if (const Binder::Continuation bind_rest = binder_.take_continuation()) bind_rest(binder_);
    while (bound_count_ < request_.operations.size() && !binder_.awaits_rows()) {
      const Operation& operation = request_.operations[bound_count_];
      ++bound_count_;
      if (changes_) {
        changes_->bind(operation);
      } else {
        binder_.bind(operation);
      }
      if (!request_.explains) continue;
      steps_explained_ +=
          explain_step(bound_count_, operation, binder_.schema().columns(), binder_.awaits_rows());
    }
    plan.notes = binder_.notes;
    plan.date_sources = binder_.date_sources().of_readings();
    plan.knows_output = !binder_.awaits_rows();
    if (plan.knows_output) request_.bind_end(binder_, plan);
  }

  void finish_part(Plan& plan, const ReadTable& read) {
    for (const auto& [table, before_reading] : binder_.take_tables()) {
      before_reading(binder_);
      read(*table);
    }
    lower(plan.job);
    if (!binder_.awaits_rows()) return;
    plan.extend = [this](Plan& grown, const ReadTable& read_later) {
      bind_part(grown);
      finish_part(grown, read_later);
    };
  }

  void lower(Job& job) {
    Schema& schema = binder_.schema();
    const bool lists_discards = !binder_.settings().rejects.empty();
    const bool is_first_part = !source_.new_rows;
    plan::Nodes nodes = binder_.take_nodes();
    assert(!nodes.empty());  // a part ends in a sink
    // The rows that this part's last node gathers are the source of the next part.
    const plan::Source source = std::move(source_);
    source_ = {nodes.back().writes, nodes.back().section, nodes.back().new_rows};

    if (!plan::make_choices(nodes, schema)) job.reads_in_list_order = false;
    FieldStyle style = binder_.field_style();
    if (binder_.reading().trims_in_step && is_first_part) style.trim = Trim::nothing;
    plan::add_implied_steps(nodes, source, schema, style);
    if (changes_) {
      if (is_first_part) changes_->add_trimming(nodes);
      plan::place_changes(nodes);
      job.numbers_lines = true;
    }
    plan::settle_order(nodes, schema);
    const bool uses_origins = plan::add_origins(nodes, source, schema, lists_discards);
    if (uses_origins) job.numbers_lines = true;
    plan::find_carried_slots(nodes, source, schema.slot_count());
    plan::add_stages(std::move(nodes), lists_discards, job);
    job.slots = schema.slots();
    job.audit = schema.audit();
  }

  std::string explain_steps() const {
    std::string text = steps_explained_;
    for (size_t i = bound_count_; i < request_.operations.size(); ++i)
      text += explain_unbound_step(i + 1, request_.operations[i]);
    return text;
  }

  // What is to happen if a later input or record has columns that the first rows lack.
  OtherColumns other_columns() {
    if (binder_.requires_same_columns) return OtherColumns::break_schema;
    const bool loses = binder_.schema().keeps_unknown() && !binder_.writes_late_keys;
    return loses ? OtherColumns::would_be_lost : OtherColumns::pass;
  }

  std::shared_ptr<SharedRequest> shared_;
  const JobRequest& request_;
  InputSet& inputs_;
  std::unique_ptr<UserInput> input_;
  Binder binder_;
  std::optional<ChangeBinder> changes_;
  size_t bound_count_ = 0;  // of the operations
  plan::Source source_;     // of the part that is lowered next
  std::string steps_explained_;
};

}  // namespace

Plan plan_job(JobRequest request, ReadingOptions& reading, InputSet& inputs,
              const Settings& settings) {
  reading.trims_in_step = !settings.changes.empty();
  const auto shared =
      std::make_shared<SharedRequest>(std::move(request), reading, inputs, settings);
  auto planner = std::make_shared<Planner>(shared, reading, inputs, settings);
  Plan plan;
  try {
    plan = planner->begin();
  } catch (const Error&) {
    if (!planner->has_missed_other_name()) throw;
    // The job names a cell of the first row, so that row is the header after all.
    reading.header = true;
    reading.skip = reading.skip.value_or(0);
    planner = std::make_shared<Planner>(shared, reading, inputs, settings);
    plan = planner->begin();
  }
  plan.planner = planner;
  return plan;
}

}  // namespace mrclean
