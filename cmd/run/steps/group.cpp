#include <algorithm>

#include "cmd/run/steps/aggregates.h"
#include "cmd/run/steps/kinds.h"
#include "core/base/error.h"
#include "core/collect/collectors.h"
#include "core/data/names.h"
#include "formats/json/encoder.h"

namespace mrclean {
namespace {

using plan::Gathering;

// A group orders its keys by their text alone. That will not do where the text's meaning depends on
// the column and the input that it came from.
bool can_order_by_text(Slot key, const Schema& schema) {
  const Type& type = schema.type_of(key);
  return type != ValueType::field ||
         (type.dialect().decimal_mark == '.' && schema.is_spelled_alike());
}

// Leaves the keys and the results as the only columns.
void add_group(const std::vector<Column>& keys, std::vector<BoundAggregate> functions,
               Binder& binder) {
  Schema& schema = binder.schema();
  std::vector<Column> columns;
  const auto add_result = [&](const std::string& name, ValueType kind,
                              const std::optional<Type>& source) {
    const Slot slot = schema.add_slot(name, kind);
    schema.use(slot);
    if (source) schema.inherit(slot, *source);
    columns.push_back({name, slot});
    return slot;
  };

  Grouping grouping;
  for (const Column& key : keys) {
    const Type type = schema.type_of(key.slot);
    schema.use(key.slot);
    schema.order_by(key.slot);
    if (!can_order_by_text(key.slot, schema)) grouping.order.reset();
    grouping.keys.push_back(key.slot);
    grouping.key_types.push_back(type);
    grouping.key_results.push_back(add_result(key.name, type.kind(), type));
    schema.match_by(grouping.key_results.back());
  }
  bool depends_on_order = false;
  for (BoundAggregate& bound : functions) {
    Aggregation& each = grouping.aggregations.emplace_back(std::move(bound.aggregation));
    if (each.input != no_slot) schema.use(each.input);
    each.result = add_result(each.name, each.kind, bound.source);
    depends_on_order |= each.function->depends_on_order;
    binder.aggregates = true;
  }

  const auto make = [grouping](const std::vector<SortKey>& order, const Carried& /*none*/) {
    Grouping ordered = grouping;
    ordered.aggregations = in_order(grouping.aggregations, order);
    return make_group(std::move(ordered));
  };
  binder.gather(
      {.input = depends_on_order ? Gathering::Input::by_keys : Gathering::Input::any_order,
       .output = Gathering::Output::renumbered,
       .make = make,
       .new_rows = make_json_encoder(columns, no_slot)});
  schema.choose(std::move(columns));
  if (grouping.order) return;
  std::vector<SortKey> order;
  for (const Slot key : grouping.key_results) order.push_back({key, KeyOrder::natural});
  binder.order_by(std::move(order));
}

void bind_group(const Operation& operation, Binder& binder) {
  const std::vector<WrittenCall> calls = calls_of(operation, "agg");
  std::vector<BoundAggregate> functions = bind_calls(calls, binder);
  std::vector<Column> keys;
  operation.each("group",
                 [&](const std::string& list) { keys = binder.schema().find_columns(list); });
  for (const WrittenCall& written : calls) {
    if (std::ranges::count(keys, written.call.name, &Column::name) > 0) refuse_name(written);
  }
  add_group(keys, std::move(functions), binder);
}

// Whether the groups come in the sort's order all the same.
bool sorts_as_keys(std::string_view sort_list, std::string_view key_list) {
  const std::vector<std::string_view> sorted = split_list(sort_list);
  const std::vector<std::string_view> keys = split_list(key_list);
  const auto is_same = [](std::string_view item, std::string_view key) {
    if (item.ends_with(":asc")) item = item.substr(0, item.rfind(':'));
    return plain_name(item) == plain_name(key);
  };
  return std::ranges::mismatch(sorted, keys, is_same).in1 == sorted.end();
}

// Whoever sorts and then groups, with nothing that heeds the order, wants the groups sorted.
void check_sort_before(const Operation& before, const Operation& group) {
  const WrittenOption* keys = group.find("group");
  if (before.kind != &sort_operation || keys == nullptr) return;
  if (sorts_as_keys(before.lead().argument.text, keys->argument.text)) return;
  for (const WrittenCall& written : calls_of(group, "agg")) {
    if (written.call.function->depends_on_order) return;
  }
  throw keys->blamed(
      usage_error("it orders the rows by its keys, which would undo the --sort before it.\n"
                  "To sort the groups, write {1} {0}\n"
                  "To run them as they stand, write {0} --then {1}",
                  spelled(before.options), spelled(group.options)));
}

}  // namespace

const OperationKind group_operation{
    .leads = {{"group", "KEYS", "make one row of each key"}},
    .companions = {{.name = "agg",
                    .value = "n=f(EXPR),...",
                    .help = "f is count, sum, min, max, mean, first or last",
                    .is_repeatable = true}},
    .bind = bind_group,
    .gathers_rows = true,
    .may_stand_alone = "agg",
    .check_neighbour = check_sort_before};

}  // namespace mrclean
