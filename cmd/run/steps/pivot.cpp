// A pivot is two groups. The first groups by the keys and the pivot's column, which gives a row for
// each cell. Each such row is packed into one field, and the second group lists those fields for
// each key. A last step spreads the list over the new columns. If the values are not listed in the
// option, that step is bound only once the rows have been gathered.

#include "core/collect/pivot.h"

#include <algorithm>
#include <array>

#include "cmd/run/steps/group.h"
#include "core/data/names.h"

namespace mrclean {
namespace {

struct PivotArgument {
  Column column;
  std::optional<std::vector<std::string>> labels;  // if they are listed
};

// Reads "COLUMN" or "COLUMN=a,b".
PivotArgument parse_argument(std::string_view text, Binder& binder) {
  const size_t equals = find_outside_backquotes(text, '=');
  const std::vector<Column> columns = binder.schema().find_columns(text.substr(0, equals));
  if (columns.size() != 1)
    throw usage_error("it takes one column; join several with --set 'key=concat(a, \"-\", b)'");
  PivotArgument argument{columns.front(), {}};
  if (equals == text.npos) {
    if (binder.settings().spark_master.empty()) return argument;
    throw usage_error("on Spark its values must be listed, as in --pivot {}=a,b", text);
  }
  std::vector<std::string>& labels = argument.labels.emplace();
  for (const std::string_view item : split_list(text.substr(equals + 1))) {
    const std::string label = item.empty() ? "null" : plain_name(item);
    if (std::ranges::count(labels, label) > 0)
      throw usage_error("the value {} is listed twice", in_quotes(label));
    labels.push_back(label);
  }
  return argument;
}

// The rows of the second group, and what their cells hold.
struct CellRows {
  GroupRows keys;
  Slot cells;                                         // the list of a row's packed cells
  std::vector<std::pair<std::string, Type>> results;  // the name and type of each aggregate
};

std::string cell_name(const std::string& label, const std::string& result, size_t result_count) {
  return result_count > 1 ? label + '_' + result : label;
}

// Whether an aggregate may be given nulls in place of the rows of other cells. That holds for those
// that skip nulls, and that give null if they see nothing else, as a cell without rows must be.
bool can_be_masked(const BoundAggregate& bound) {
  constexpr auto names = std::to_array<std::string_view>({"sum", "mean", "min", "max"});
  return bound.aggregation.kind == ValueType::number &&
         std::ranges::count(names, bound.aggregation.function->name) > 0;
}

// A few known columns take one group, not two: each is an aggregate of its label's numbers alone.
void add_masked_group(const std::vector<Column>& keys, Slot label_slot,
                      const std::vector<std::string>& labels,
                      const std::vector<BoundAggregate>& functions, Binder& binder) {
  Schema& schema = binder.schema();
  std::vector<Column> columns = keys;
  std::vector<BoundAggregate> cells;
  for (const std::string& label : labels) {
    for (const BoundAggregate& bound : functions) {
      Aggregation cell = bound.aggregation;
      const Slot masked = schema.add_slot(cell.name, ValueType::number);
      schema.use(cell.input);
      schema.use(masked);
      binder.add_step(make_masking_step(label_slot, label, cell.input, masked),
                      /*needs_origins=*/false);
      cell.input = masked;
      columns.push_back({cell_name(label, cell.name, functions.size()), no_slot});
      cells.push_back({.aggregation = std::move(cell), .source = bound.source});
    }
  }
  const std::vector<std::string> names = distinct_names(columns);
  for (size_t i = 0; i < cells.size(); ++i) cells[i].aggregation.name = names[keys.size() + i];
  continue_with(add_group(keys, std::move(cells), GroupOrder::by_keys, binder), keys.size(),
                binder);
}

void add_spread_columns(const CellRows& rows, const std::vector<std::string>& labels,
                        Binder& binder) {
  Schema& schema = binder.schema();
  GroupRows spread_rows = rows.keys;
  std::vector<Column>& columns = spread_rows.columns;
  Slots spread;
  for (const std::string& label : labels) {
    for (const auto& [result, type] : rows.results) {
      const std::string name = cell_name(label, result, rows.results.size());
      spread.push_back(schema.add_slot(name, type.kind()));
      schema.use(spread.back());
      schema.inherit(spread.back(), type);
      columns.push_back({name, spread.back()});
    }
  }
  const std::vector<std::string> names = distinct_names(columns);
  for (size_t i = 0; i < columns.size(); ++i) columns[i].name = names[i];
  schema.use(rows.cells);
  binder.add_step(make_spread_step(rows.cells, labels, rows.results.size(), std::move(spread)),
                  /*needs_origins=*/false);
  binder.begin_new_rows(columns);
  continue_with(std::move(spread_rows), rows.keys.columns.size(), binder);
}

// Adds both groups. `label` holds the name of each row's cell.
CellRows add_cell_groups(const std::vector<Column>& keys, const Column& label,
                         std::vector<BoundAggregate> functions, Binder& binder) {
  Schema& schema = binder.schema();
  std::vector<Column> cell_keys = keys;
  cell_keys.push_back(label);
  const std::vector<Column> columns =
      add_group(cell_keys, std::move(functions), GroupOrder::any, binder).columns;
  const std::span row_keys = std::span(columns).first(keys.size());
  const std::span label_and_results = std::span(columns).subspan(keys.size());

  CellRows rows;
  for (const Column& result : label_and_results.subspan(1)) {
    rows.results.emplace_back(result.name, schema.type_of(result.slot));
  }
  Slots packed;
  for (const Column& column : label_and_results) {
    packed.push_back(column.slot);
    schema.use(column.slot);
  }
  const Slot one_cell = schema.add_slot();
  schema.use(one_cell);
  binder.add_step(make_cell_step(std::move(packed), one_cell), /*needs_origins=*/false);

  std::vector<BoundAggregate> listing;
  listing.push_back({{"cells", &cell_list_function(), one_cell, ValueType::field}});
  rows.keys = add_group({row_keys.begin(), row_keys.end()}, std::move(listing), GroupOrder::by_keys,
                        binder);
  rows.cells = rows.keys.columns.back().slot;
  rows.keys.columns.pop_back();
  return rows;
}

}  // namespace

void add_pivot(const WrittenOption& pivot, const std::vector<Column>& keys,
               std::vector<BoundAggregate> functions, Binder& binder) {
  Schema& schema = binder.schema();
  PivotArgument argument{};
  pivot.blame([&](const std::string& text) {
    if (functions.empty())
      throw usage_error("it needs --agg for its cells, such as --agg 'sum(n)'");
    argument = parse_argument(text, binder);
    if (std::ranges::count(keys, argument.column.slot, &Column::slot) > 0)
      throw usage_error("{} is a key of --group too; leave it out there",
                        in_quotes(argument.column.name));
  });
  std::shared_ptr<PivotValues> found;
  if (!argument.labels) {
    found = std::make_shared<PivotValues>(argument.column.name);
    schema.order_by(argument.column.slot);
  }
  // Namibia must not share the column of the nulls.
  binder.guard_codes(argument.column);
  const Slot label = schema.add_slot(argument.column.name);
  schema.use(argument.column.slot);
  schema.use(label);
  binder.add_step(make_label_step(argument.column.slot, label, found), /*needs_origins=*/false);

  constexpr size_t most_masked_cells = 8;
  if (argument.labels && !keys.empty() &&
      argument.labels->size() * functions.size() <= most_masked_cells &&
      std::ranges::all_of(functions, can_be_masked))
    return add_masked_group(keys, label, *argument.labels, functions, binder);

  const CellRows rows =
      add_cell_groups(keys, {argument.column.name, label}, std::move(functions), binder);
  if (argument.labels) return add_spread_columns(rows, *argument.labels, binder);
  schema.choose(rows.keys.columns);
  binder.await_rows(
      [rows, found](Binder& later) { add_spread_columns(rows, found->in_order(), later); });
}

}  // namespace mrclean
