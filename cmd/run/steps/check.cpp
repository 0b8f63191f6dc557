#include <algorithm>
#include <iterator>
#include <set>

#include "cmd/run/steps/aggregates.h"
#include "cmd/run/steps/kinds.h"
#include "core/expr/quoting.h"
#include "core/steps/checks.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

void match_columns(const TableSchema& table, const std::string& file, Schema& schema) {
  std::set<Slot> named;
  for (const std::string& name : table.columns) {
    try {
      const Slot slot = schema.find(name);
      if (table.keeps_order &&
          schema.columns().at(std::min(named.size(), schema.columns().size() - 1)).slot != slot)
        throw wrong_input("the column {} is not in the place that {} gives it", in_quotes(name),
                          file);
      named.insert(slot);
    } catch (const Error& error) {
      if (error.status() != ExitStatus::usage) throw;
      throw wrong_input("the column {} of {} is missing: {}", in_quotes(name), file, error.lines());
    }
  }
  for (const Column& column : schema.columns()) {
    if (!named.contains(column.slot))
      throw wrong_input("the column {} is not in {}; add it there, or --drop it first",
                        in_quotes(column.name), file);
  }
}

// A schema has its own words for a missing value, and its own decimal marks.
void with_plain_dialect(Schema& schema, const std::function<void()>& action) {
  auto usual = schema.change_dialect(
      std::make_shared<Dialect>(Dialect{Nulls(std::vector<std::string>()), '.', true}));
  action();
  schema.change_dialect(std::move(usual));
}

// Makes the columns that a schema's rules read, and returns their names.
std::vector<std::string> add_helper_columns(const TableSchema& table, Binder& binder) {
  Schema& schema = binder.schema();
  std::vector<std::string> made;
  with_plain_dialect(schema, [&] {
    for (const TableSchema::Definition& value : table.values) {
      made.push_back(expr::quoted_name(value.name));
      binder.add_step(make_set(made.back() + '=' + value.expression, schema));
    }
  });
  for (const auto& [name, keys] : table.numberings) {
    Slots slots;
    for (const std::string& key : keys) slots.push_back(schema.find(key));
    std::vector<BoundAggregate> numbering;
    numbering.push_back({{name, &aggregate_function("row_number")}});
    add_window(std::move(slots), std::move(numbering), binder);
    made.push_back(expr::quoted_name(name));
  }
  return made;
}

void add_rules(const TableSchema& table, Schema& schema, Checks& checks) {
  with_plain_dialect(schema, [&] {
    for (const auto& [rule, expression, column] : table.rules)
      checks.add(rule, expression, 0, schema, schema.find(column));
  });
}

// Neighbouring checks are one step, so that a row is rejected with all the rules that it breaks.
void bind_checks(const Operation& operation, Binder& binder) {
  Schema& schema = binder.schema();
  std::vector<const TableSchema*> tables;
  for (const WrittenOption& written : operation.options) {
    if (written.name() != "schema") continue;
    tables.push_back(&binder.side_files().schema_of(written));
    written.blame([&](const std::string& file) { match_columns(*tables.back(), file, schema); });
    // While the rows have the first input's columns, no input may have others.
    if (schema.keeps_unknown()) binder.requires_same_columns = true;
  }
  std::vector<std::string> made;
  for (const TableSchema* table : tables)
    std::ranges::move(add_helper_columns(*table, binder), std::back_inserter(made));

  auto checks = std::make_unique<Checks>();
  for (const WrittenOption& written : operation.options) {
    if (written.name() == "schema") {
      add_rules(binder.side_files().schema_of(written), schema, *checks);
    } else {
      written.blame([&](const std::string& rule) { checks->add(rule, schema); });
    }
  }
  binder.add_step(std::move(checks));
  if (!made.empty()) schema.drop(join(made, ","));
}

std::vector<std::string> schema_files(const Operation& operation) {
  std::vector<std::string> files;
  operation.each("schema", [&](const std::string& file) { files.push_back(file); });
  return files;
}

}  // namespace

const OperationKind check_operation{
    .leads = {{"check", "[NAME:]EXPR", "the same, but reject the others, and count them by rule"},
              {.name = "schema",
               .value = "FILE",
               .help = "check the rows against a Frictionless Table Schema",
               .names_file = true}},
    .bind = bind_checks,
    .joins_neighbours = true,
    .side_inputs = schema_files};

}  // namespace mrclean
