#include "cmd/run/binder.h"
#include "cmd/run/steps/kinds.h"
#include "core/base/snake_case.h"
#include "core/data/names.h"

// The steps that only change which columns there are, and so add nothing to the plan.
namespace mrclean {
namespace {

template <void (Schema::*change)(std::string_view list)>
void bind_columns(const Operation& operation, Binder& binder) {
  operation.lead().blame([&](const std::string& list) { (binder.schema().*change)(list); });
}

void bind_clean_names(const Operation& /*operation*/, Binder& binder) {
  Schema& schema = binder.schema();
  std::vector<Column> columns = schema.columns();
  for (Column& column : columns) column.name = in_snake_case(column.name);
  const std::vector<std::string> names = distinct_names(columns);
  for (size_t i = 0; i < columns.size(); ++i) columns[i].name = names[i];
  schema.set_columns(std::move(columns));
  // A key that first comes after the first rows cannot be renamed, so it must not need to be.
  schema.refuse_late_keys([taken = std::set(names.begin(), names.end())](std::string_view key) {
    return in_snake_case(key) != key || taken.contains(std::string(key));
  });
}

}  // namespace

const OperationKind select_operation{
    .leads = {{"select", "a,new=b", "choose, order and rename columns"}},
    .bind = bind_columns<&Schema::select>};

const OperationKind drop_operation{.leads = {{"drop", "a,b", "remove columns"}},
                                   .bind = bind_columns<&Schema::drop>};

const OperationKind rename_operation{
    .leads = {{"rename", "new=old", "rename columns, which stay in their places"}},
    .bind = bind_columns<&Schema::rename>};

const OperationKind clean_names_operation{
    .leads = {{"clean-names", "", "rename the columns to lower_snake_case"}},
    .bind = bind_clean_names};

}  // namespace mrclean
