#include "cmd/run/job_builder.h"

#include <algorithm>
#include <map>

#include "core/engine/row_writer.h"
#include "core/steps/implied_steps.h"
#include "formats/json/encoder.h"

namespace mrclean {

JobBuilder::JobBuilder(const ReadingOptions& reading, InputSet& inputs, const Settings& settings)
    : reading_(reading),
      settings_(settings),
      input_(std::make_unique<UserInput>(reading, inputs)),
      schema_(input_->make_schema()) {
  new_origins();
  input_origins_ = origins_;
  note_written();
}

Plan JobBuilder::outline() const {
  Plan plan{
      .job = {}, .needs_header = input_->needs_header(), .aggregates = aggregates_, .notes = notes};
  add_reading_advice(reading_, plan);
  return plan;
}

void JobBuilder::new_origins() {
  origins_ = {schema_.add_slot(), settings_.rejects.empty() ? no_slot : schema_.add_slot()};
}

void JobBuilder::note_written() {
  written_at_.resize(schema_.slot_count(),
                     {job_.stages.size() - 1, job_.stages.back().steps.size()});
}

void JobBuilder::collect(std::unique_ptr<Collector> collector) {
  note_written();
  job_.collect(std::move(collector));
}

void JobBuilder::restore_order() {
  if (order_.empty() && comes_by_position_) return;
  for (const SortKey& key : order_) schema_.use(key.slot);
  collect(make_sort(std::exchange(order_, {}), schema_.carry()));
  comes_by_position_ = true;
}

std::vector<std::unique_ptr<Step>>& JobBuilder::steps() {
  note_written();
  comes_by_position_ &= job_.stages.size() > ended_stages_;
  restore_order();
  Stage& stage = job_.stages.back();
  if (job_.stages.size() > 1) {
    stage.origins = origins_;
    schema_.use(origins_.origin);
    if (origins_.raw != no_slot) schema_.use(origins_.raw);
  }
  return stage.steps;
}

void JobBuilder::sort(const std::vector<SortKey>& keys) {
  for (const SortKey& key : keys) {
    if (key.order == KeyOrder::natural) schema_.order_by(key.slot, true);
  }
  order_.insert(order_.begin(), keys.begin(), keys.end());
}

void JobBuilder::keep_best(BestRows wanted) {
  wanted.order = order_;
  for (const SortKey& key : order_) schema_.use(key.slot);
  collect(make_best_rows(std::move(wanted), schema_.carry()));
  comes_by_position_ = false;
}

void JobBuilder::window(Slots keys, std::vector<Aggregation> functions) {
  // These go by position.
  const auto picks = [](const Aggregation& each) {
    return each.function == Aggregate::first || each.function == Aggregate::last;
  };
  if (!order_.empty() && std::ranges::any_of(functions, picks)) restore_order();
  for (const SortKey& key : order_) schema_.use(key.slot);
  for (const Slot key : keys) schema_.use(key);
  for (const Aggregation& each : functions) {
    if (each.input != no_slot) schema_.use(each.input);
    aggregates_ |= !each.is_running() || each.function == Aggregate::running_sum;
  }
  note_written();
  Carried carried = schema_.carry();
  for (Aggregation& each : functions) {
    each.result = schema_.set(each.name, each.kind);
    if (each.input != no_slot && schema_.keys_of(each.input) != nullptr)
      schema_.allow_nesting(each.result, schema_.keys_of(each.input));
  }
  comes_by_position_ = keys.empty();
  job_.collect(make_window({std::move(keys), std::move(functions), order_}, std::move(carried)));
  if (comes_by_position_) order_.clear();
  note_written();
}

void JobBuilder::group(const std::vector<Column>& keys, std::vector<Aggregation> aggregations) {
  for (const Aggregation& each : aggregations) {
    if (each.input != no_slot) schema_.use(each.input);
  }
  note_written();
  schema_.carry();
  Grouping grouping;
  // Under a decimal comma, what a key is worth depends on more than its text, so a sort follows.
  const bool needs_sort = input_->dialect().decimal_mark == ',';
  if (needs_sort) grouping.order.reset();
  std::vector<Column> columns;
  const auto add_result = [&](const std::string& name, ValueType kind, Slot like) {
    const Slot slot = columns.emplace_back(name, schema_.add_slot(name, kind)).slot;
    schema_.use(slot);
    if (like != no_slot && schema_.keys_of(like) != nullptr)
      schema_.allow_nesting(slot, schema_.keys_of(like));
    return slot;
  };
  for (const Column& key : keys) {
    schema_.order_by(key.slot, false);
    grouping.keys.push_back(key.slot);
    grouping.key_types.push_back(schema_.type_of(key.slot));
    grouping.key_results.push_back(
        add_result(key.name, grouping.key_types.back().kind(), key.slot));
    schema_.match_by(grouping.key_results.back());
  }
  for (Aggregation& each : aggregations) each.result = add_result(each.name, each.kind, each.input);
  aggregates_ |= !aggregations.empty();
  grouping.aggregations = std::move(aggregations);
  order_.clear();
  for (const Slot key : needs_sort ? grouping.key_results : Slots())
    order_.push_back({key, KeyOrder::natural});
  job_.collect(make_group(std::move(grouping)));
  comes_by_position_ = true;
  new_origins();
  note_written();
  groups_.push_back({job_.stages.size() - 1, origins_.raw, columns});
  schema_.choose(std::move(columns));
}

Job JobBuilder::write(const WritingOptions& writing, Slot part) && {
  note_written();
  const OutputFormat& format =
      writing.format_for(settings_.output, input_shape(), schema_.columns().size());
  std::shared_ptr<const Encoder> encoder = writing.make_encoder(format, input_shape(), schema_);
  job_.header = encoder->header();
  if (part != no_slot) {
    job_.part_extension = format.extension;
    sort({{part, KeyOrder::text}});
  }
  if (!order_.empty() || !comes_by_position_) {
    const Slot line = schema_.add_slot();
    job_.add(make_render_step(std::exchange(encoder, make_line_encoder(line)), line));
    restore_order();
    schema_.use(line);
  }
  const bool writes_unknown = !format.style && schema_.is_json();
  return std::move(*this).end_in(make_row_writer(std::move(encoder), part),
                                 schema_.keeps_unknown() && !writes_unknown);
}

// Each comes as soon as what it reads is written, and so sees rows that later steps discard.
void JobBuilder::add_implied_steps() {
  std::multimap<Point, std::unique_ptr<Step>> implied;
  note_written();
  for (const Column& input : schema_.used_inputs()) written_at_[input.slot] = {0, 0};
  for (const auto& [stage, raw, columns] : groups_) {
    if (raw == no_slot || !schema_.is_used(raw)) continue;
    implied.emplace(Point{stage, 0}, make_render_step(make_json_encoder(columns, no_slot), raw));
  }
  for (const NestedSlot& nested : schema_.nested_slots()) {
    implied.emplace(written_at_[nested.slot] = written_at_[nested.after],
                    make_nested_step(nested, field_style()));
  }
  for (const auto& [slot, census] : schema_.censuses())
    implied.emplace(written_at_[slot], make_census_step(slot, census));
  auto next = implied.begin();
  for (size_t stage = 0; stage < job_.stages.size(); ++stage) {
    std::vector<std::unique_ptr<Step>>& steps = job_.stages[stage].steps;
    std::vector<std::unique_ptr<Step>> own = std::exchange(steps, {});
    for (size_t step = 0; step <= own.size(); ++step) {
      for (; next != implied.end() && next->first == Point{stage, step}; ++next)
        steps.push_back(std::move(next->second));
      if (step < own.size()) steps.push_back(std::move(own[step]));
    }
  }
  if (!schema_.is_used(input_origins_.origin)) return;
  job_.numbers_lines = true;
  job_.stages.front().steps.push_back(
      make_step([slots = input_origins_](Batch& batch) { batch.store_origins(slots); }));
}

Job JobBuilder::end_in_profile(std::unique_ptr<Collector> profiler) && {
  job_.numbers_lines = true;
  collect(std::move(profiler));
  return std::move(*this).end_in(make_row_writer(make_json_encoder({}, no_slot)), false);
}

Job JobBuilder::end_in(std::unique_ptr<Sink> sink, bool loses_unknown) && {
  job_.end_in(std::move(sink));
  add_implied_steps();
  job_.slots = schema_.finish();
  job_.watch = schema_.watch();
  input_->want(schema_, requires_same_columns_ ? OtherColumns::break_schema
                        : loses_unknown        ? OtherColumns::would_be_lost
                                               : OtherColumns::pass);
  job_.format = std::move(input_);
  return std::move(job_);
}

Plan plan_job(ReadingOptions& reading, InputSet& inputs, const Settings& settings,
              const std::function<Plan(JobBuilder&)>& plan) {
  JobBuilder job(reading, inputs, settings);
  try {
    return plan(job);
  } catch (const Error&) {
    if (!job.schema().has_missed_other_name()) throw;
  }
  reading.header = true;
  reading.skip = reading.skip.value_or(0);
  JobBuilder with_header(reading, inputs, settings);
  return plan(with_header);
}

}  // namespace mrclean
