#include "cmd/run/steps/schema_columns.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "core/expr/quoting.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

bool may_lack(const TableSchema& table, size_t field) {
  const bool allows_fewer =
      table.match == FieldsMatch::superset || table.match == FieldsMatch::partial;
  return allows_fewer && !table.fields[field].is_required &&
         std::ranges::count(table.primary_key, field) == 0;
}

}  // namespace

std::vector<bool> match_columns(const TableSchema& table, const std::string& file, Schema& schema) {
  std::vector<bool> is_present(table.fields.size());
  std::set<Slot> named;
  for (size_t field = 0; field < table.fields.size(); ++field) {
    const std::string& name = table.fields[field].name;
    Slot slot = no_slot;
    try {
      slot = schema.find(name);
    } catch (const Error& error) {
      if (error.status() != ExitStatus::usage) throw;
      if (may_lack(table, field)) continue;
      throw wrong_input("the column {} of {} is missing: {}", in_quotes(name), file, error.lines());
    }
    const std::vector<Column>& columns = schema.columns();
    if (table.match == FieldsMatch::exact &&
        columns.at(std::min(field, columns.size() - 1)).slot != slot) {
      throw wrong_input("the column {} is not in the place that {} gives it", in_quotes(name),
                        file);
    }
    is_present[field] = true;
    named.insert(slot);
  }
  // Matching reads no column.
  schema.take_uses();

  if (table.match == FieldsMatch::partial && named.empty() && !table.fields.empty()) {
    throw wrong_input("none of the columns is in {}; is it the right schema?", file);
  }
  for (const Column& column : schema.columns()) {
    if (table.allows_more_columns() || named.contains(column.slot)) continue;
    throw wrong_input("the column {} is not in {}; add it there, or --drop it first",
                      in_quotes(column.name), file);
  }
  return is_present;
}

Dialect plain_dialect() {
  return {.nulls = Nulls(std::vector<std::string>()), .decimal_mark = '.', .is_mark_given = true};
}

PlainDialect::PlainDialect(Schema& schema)
    : schema_(schema), usual_(schema.change_dialect(std::make_shared<Dialect>(plain_dialect()))) {}

PlainDialect::~PlainDialect() { schema_.change_dialect(std::move(usual_)); }

void HelperColumns::compute(std::span<const HelperColumn> columns) {
  const PlainDialect plain(binder_.schema());
  for (const auto& [name, expression] : columns) {
    if (binder_.schema().has(name)) continue;
    binder_.add_step(make_set(expr::quoted_name(name) + '=' + expression, binder_.schema()));
    names_.push_back(name);
  }
}

std::string HelperColumns::compute(const std::string& expression) {
  const HelperColumn column{unused_name(), expression};
  compute({&column, 1});
  return column.name;
}

std::string HelperColumns::new_name() { return names_.emplace_back(unused_name()); }

std::string HelperColumns::unused_name() const { return fmt::format("(check) {}", names_.size()); }

void HelperColumns::drop_all() {
  std::vector<std::string> quoted;
  std::ranges::transform(names_, std::back_inserter(quoted), expr::quoted_name);
  if (!quoted.empty()) binder_.schema().drop(join(quoted, ","));
  names_.clear();
}

}  // namespace mrclean
