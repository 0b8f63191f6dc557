#include "cmd/run/steps/aggregates.h"
#include "cmd/run/steps/kinds.h"
#include "core/collect/collectors.h"
#include "core/collect/streaming_window.h"

namespace mrclean {
namespace {

void bind_window(const Operation& operation, Binder& binder) {
  std::vector<BoundAggregate> functions = bind_calls(calls_of(operation, "window"), binder);
  Slots keys;
  operation.each("over", [&](const std::string& list) { keys = binder.schema().find_all(list); });
  for (const Slot key : keys) binder.schema().match_by(key);
  add_window(keys, std::move(functions), binder);
}

}  // namespace

void add_window(const Slots& keys, std::vector<BoundAggregate> functions, Binder& binder) {
  using Gathering = plan::Gathering;
  Schema& schema = binder.schema();
  for (const Slot key : keys) schema.use(key);
  std::vector<Aggregation> aggregations;
  for (BoundAggregate& bound : functions) {
    Aggregation& each = aggregations.emplace_back(std::move(bound.aggregation));
    if (each.input != no_slot) schema.use(each.input);
    each.result = schema.set(each.name, each.kind);
    if (bound.source) schema.inherit(each.result, *bound.source);
    if (!each.function->is_running() || each.function->input == AggregateFunction::Input::number)
      binder.aggregates = true;
  }
  const auto make = [keys, aggregations](const std::vector<SortKey>& order, Carried carried) {
    return make_window({keys, in_order(aggregations, order), order}, std::move(carried));
  };
  const Gathering::Output output =
      keys.empty() ? Gathering::Output::renumbered : Gathering::Output::scattered;
  Gathering gathering{Gathering::Input::by_keys, output, make};
  // On Spark no task sees the rows before its own.
  const bool sees_all_rows = binder.settings().spark_master.empty();
  if (keys.empty() && sees_all_rows && can_stream(aggregations)) {
    gathering.make_streaming = [aggregations](Carried carried) {
      return make_streaming_window(aggregations, std::move(carried));
    };
  }
  binder.gather(std::move(gathering));
}

const OperationKind window_operation{
    .leads = {{"window", "a=f(EXPR),...", "put aggregates on each row, and keep the rows"}},
    .companions = {{"over", "KEYS", "compute --window for each key"}},
    .bind = bind_window,
    .gathers_rows = true,
    .joins_neighbours = true};

}  // namespace mrclean
