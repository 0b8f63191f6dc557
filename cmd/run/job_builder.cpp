#include "cmd/run/job_builder.h"

#include "core/engine/row_writer.h"
#include "formats/json/encoder.h"

namespace mrclean {

JobBuilder::JobBuilder(const ReadingOptions& reading, InputSet& inputs, const Settings& settings)
    : reading_(reading),
      settings_(settings),
      input_(std::make_unique<UserInput>(reading, inputs)),
      schema_(input_->make_schema()) {
  new_origins();
  input_origins_ = origins_;
}

void JobBuilder::new_origins() {
  origins_ = {schema_.add_slot(), settings_.rejects.empty() ? no_slot : schema_.add_slot()};
}

void JobBuilder::restore_order() {
  if (order_.empty() && comes_by_position_) return;
  for (const SortKey& key : order_) schema_.use(key.slot);
  job_.collect(make_sort(std::exchange(order_, {}), schema_.carry()));
  comes_by_position_ = true;
}

std::vector<std::unique_ptr<Step>>& JobBuilder::steps() {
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
  order_.insert(order_.begin(), keys.begin(), keys.end());
}

void JobBuilder::keep_best(BestRows wanted) {
  wanted.order = order_;
  for (const SortKey& key : order_) schema_.use(key.slot);
  job_.collect(make_best_rows(std::move(wanted), schema_.carry()));
  comes_by_position_ = false;
}

void JobBuilder::group(const std::vector<Column>& keys, std::vector<Aggregation> aggregations) {
  Grouping grouping{{}, {}, std::move(aggregations)};
  for (const Column& key : keys) {
    grouping.keys.push_back(key.slot);
    grouping.key_types.push_back(schema_.type_of(key.slot));
  }
  for (const Aggregation& each : grouping.aggregations) {
    if (each.input != no_slot) schema_.use(each.input);
  }
  schema_.carry();
  std::vector<Column> columns = keys;
  for (Aggregation& each : grouping.aggregations) {
    schema_.use(each.result = schema_.add_slot(each.name, each.kind));
    columns.push_back({each.name, each.result});
  }
  job_.collect(make_group(std::move(grouping)));
  order_.clear();
  comes_by_position_ = true;
  new_origins();
  groups_.push_back({job_.stages.size() - 1, origins_.raw, columns});
  schema_.choose(std::move(columns));
}

Job JobBuilder::write(const WritingOptions& writing, Slot part) && {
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
  const bool writes_unknown = !format.style && input_shape().is_json;
  return std::move(*this).end_in(make_row_writer(std::move(encoder), part),
                                 schema_.keeps_unknown() && !writes_unknown);
}

Job JobBuilder::end_in(std::unique_ptr<Sink> sink, bool loses_unknown) && {
  job_.end_in(std::move(sink));
  if (schema_.is_used(input_origins_.origin))
    job_.stages.front().steps.push_back(
        make_step([slots = input_origins_](Batch& batch) { batch.store_origins(slots); }));
  for (const auto& [stage, raw, columns] : groups_) {
    if (raw == no_slot || !schema_.is_used(raw)) continue;
    auto& steps = job_.stages[stage].steps;
    steps.insert(steps.begin(), make_render_step(make_json_encoder(columns, no_slot), raw));
  }
  job_.slots = schema_.finish();
  input_->want(schema_, loses_unknown);
  job_.format = std::move(input_);
  return std::move(job_);
}

}  // namespace mrclean
