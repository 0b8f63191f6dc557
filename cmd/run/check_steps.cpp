#include "cmd/run/check_steps.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <set>

#include "cmd/run/table_schema.h"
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

// Returns the names of the columns that it has made.
std::vector<std::string> prepare(const TableSchema& table, JobBuilder& job) {
  Schema& schema = job.schema();
  std::vector<std::string> made;
  with_plain_dialect(schema, [&] {
    for (const TableSchema::Definition& value : table.values) {
      auto& steps = job.steps();
      steps.push_back(make_set(
          made.emplace_back(expr::quoted_name(value.name)) + '=' + value.expression, schema));
    }
  });
  for (const auto& [name, keys] : table.numberings) {
    Slots slots;
    for (const std::string& key : keys) slots.push_back(schema.find(key));
    job.window(slots, {{name, Aggregate::row_number}});
    made.push_back(expr::quoted_name(name));
  }
  return made;
}

}  // namespace

void plan_checks(std::span<const StageOptions::Use> uses, JobBuilder& job,
                 const std::function<void(const StageOptions::Use&)>& begin) {
  Schema& schema = job.schema();
  schema.refuse_names({});
  std::deque<TableSchema> tables;
  for (const auto& [name, argument] : uses) {
    if (name != "schema") continue;
    blaming(name, argument, [&, &file = argument.text] {
      match_columns(tables.emplace_back(job.settings().side_path(file),
                                        fmt::format("(schema {}) ", tables.size())),
                    file, schema);
    });
    job.require_same_columns();
  }
  std::vector<std::string> made;
  for (const TableSchema& table : tables)
    std::ranges::move(prepare(table, job), std::back_inserter(made));

  auto& steps = job.steps();
  auto checks = std::make_unique<Checks>();
  for (const StageOptions::Use& use : uses) {
    const auto& [name, argument] = use;
    if (name == "check") {
      begin(use);
      blaming(name, argument, [&, &text = argument.text] { checks->add(text, schema); });
      schema.refuse_names({});
      continue;
    }
    if (name != "schema") continue;
    with_plain_dialect(schema, [&] {
      for (const auto& [rule, expression, column] : tables.front().rules)
        checks->add(rule, expression, 0, schema, schema.find(column));
    });
    tables.pop_front();
  }
  steps.push_back(std::move(checks));
  if (!made.empty()) schema.drop(join(made, ","));
}

}  // namespace mrclean
