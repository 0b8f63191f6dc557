#include "cmd/run/steps/group.h"

#include <algorithm>

#include "cmd/run/steps/kinds.h"
#include "core/base/error.h"
#include "core/collect/collectors.h"
#include "core/data/names.h"
#include "core/expr/quoting.h"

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

// The sort that gives a group's order. Keys that sort alike, such as 7 and 007, go shortest first.
std::vector<SortKey> order_of_keys(const Slots& keys) {
  std::vector<SortKey> order;
  for (const KeyOrder kind : {KeyOrder::natural, KeyOrder::length}) {
    for (const Slot key : keys) order.push_back({key, kind});
  }
  return order;
}

void gather_groups(const Grouping& grouping, bool needs_all_values, Binder& binder) {
  const auto make = [=](const std::vector<SortKey>& order, const Carried& /*none*/) {
    Grouping ordered = grouping;
    ordered.aggregations = in_order(grouping.aggregations, order);
    return needs_all_values ? make_sorted_group(std::move(ordered))
                            : make_group(std::move(ordered));
  };
  const bool heeds_order = std::ranges::any_of(grouping.aggregations, &Aggregation::heeds_order);
  binder.gather({heeds_order ? Gathering::Input::by_keys : Gathering::Input::any_order,
                 Gathering::Output::renumbered, make});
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
  for (const Column& key : keys) binder.schema().order_by(key.slot);
  if (!functions.empty()) binder.aggregates = true;
  if (const WrittenOption* pivot = operation.find("pivot"))
    return add_pivot(*pivot, keys, std::move(functions), binder);
  continue_with(add_group(keys, std::move(functions), GroupOrder::by_keys, binder), keys.size(),
                binder);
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

// How to sort the groups. The sort can move behind them as it is only if its columns are theirs
// too.
std::string advice_on_sorting_groups(const Operation& sort, const Operation& group) {
  std::vector<std::string> columns;
  for (const std::string_view key : split_list(group.find("group")->argument.text)) {
    columns.push_back(plain_name(key));
  }
  for (const WrittenCall& written : calls_of(group, "agg")) columns.push_back(written.call.name);

  const auto names_a_column = [&](std::string_view item) {
    const std::string name = plain_name(item.substr(0, find_outside_backquotes(item, ':')));
    return std::ranges::count(columns, name) > 0;
  };
  if (std::ranges::all_of(split_list(sort.lead().argument.text), names_a_column)) {
    return spelled(group.options) + ' ' + spelled(sort.options);
  }
  return fmt::format("{} --sort COLUMN, with one of the groups' columns, such as {}",
                     spelled(group.options), as_shell_word(expr::quoted_name(columns.back())));
}

// Whoever sorts and then groups, with nothing that heeds the order, wants the groups sorted.
void check_sort_before(const Operation& before, const Operation& group) {
  const WrittenOption* keys = group.find("group");
  if (before.kind != &sort_operation || keys == nullptr) return;
  if (sorts_as_keys(before.lead().argument.text, keys->argument.text)) return;
  for (const WrittenCall& written : calls_of(group, "agg")) {
    if (written.call.function->depends_on_order) return;
  }
  throw keys->blamed(usage_error(
      "it orders the rows by its keys, which would undo the --sort before it.\n"
      "To sort the groups, write {2}\n"
      "To run them as they stand, write {0} --then {1}",
      spelled(before.options), spelled(group.options), advice_on_sorting_groups(before, group)));
}

}  // namespace

GroupRows add_group(const std::vector<Column>& keys, std::vector<BoundAggregate> functions,
                    GroupOrder order, Binder& binder) {
  Schema& schema = binder.schema();
  GroupRows rows;
  const auto add_result = [&](const std::string& name, ValueType kind,
                              const std::optional<Type>& source) {
    const Slot slot = schema.add_slot(name, kind);
    schema.use(slot);
    if (source) schema.inherit(slot, *source);
    rows.columns.push_back({name, slot});
    return slot;
  };

  Grouping grouping;
  for (const Column& key : keys) {
    const Type type = schema.type_of(key.slot);
    schema.use(key.slot);
    if (order == GroupOrder::any || !can_order_by_text(key.slot, schema)) grouping.order.reset();
    grouping.keys.push_back(key.slot);
    grouping.key_types.push_back(type);
    grouping.key_results.push_back(add_result(key.name, type.kind(), type));
  }
  bool needs_all_values = false;
  for (BoundAggregate& bound : functions) {
    Aggregation& each = grouping.aggregations.emplace_back(std::move(bound.aggregation));
    if (each.input != no_slot) schema.use(each.input);
    each.result = add_result(each.name, each.kind, bound.source);
    needs_all_values |= each.function->needs_all_values();
  }
  gather_groups(grouping, needs_all_values, binder);
  binder.begin_new_rows(rows.columns);
  // Only a group that folds its values, and whose keys order by their text, sorts its own rows.
  const bool comes_sorted = !needs_all_values && grouping.order;
  if (order == GroupOrder::by_keys && !comes_sorted)
    rows.order = order_of_keys(grouping.key_results);
  return rows;
}

void continue_with(GroupRows rows, size_t key_count, Binder& binder) {
  for (size_t i = 0; i < key_count; ++i) binder.schema().match_by(rows.columns[i].slot);
  binder.schema().choose(rows.columns);
  if (rows.order.empty()) return;
  binder.order_by(std::move(rows.order));
  binder.begin_new_rows(rows.columns);
}

const OperationKind group_operation{
    .leads = {{"group", "KEYS", "make one row of each key"}},
    .companions = {{.name = "agg",
                    .value = "n=f(EXPR),...",
                    .help = "a column of each aggregate; alone, all rows are one group",
                    .is_repeatable = true},
                   {"pivot", "COLUMN[=a,b]", "give --agg a column for each value of this one"}},
    .bind = bind_group,
    .gathers_rows = true,
    .may_stand_alone = "agg",
    .check_neighbour = check_sort_before};

}  // namespace mrclean
