#include <algorithm>

#include "cmd/run/binder.h"
#include "cmd/run/steps/kinds.h"
#include "core/base/error.h"
#include "core/data/names.h"
#include "core/steps/flatten.h"
#include "core/steps/unpivot.h"

// The steps that turn columns into rows, and objects into columns.
namespace mrclean {
namespace {

// The names that --into gives to the two new columns.
struct Into {
  std::string name = "name";
  std::string value = "value";
};

Into parse_into(std::string_view list) {
  const std::vector<std::string_view> items = split_list(list);
  Into into{plain_name(items.front()), plain_name(items.back())};
  if (items.size() != 2 || into.name.empty() || into.value.empty() || into.name == into.value)
    throw usage_error("give two different names, for the column's name and for its value");
  return into;
}

void bind_unpivot(const Operation& operation, Binder& binder) {
  Schema& schema = binder.schema();
  Into into;
  operation.each("into", [&](const std::string& list) { into = parse_into(list); });
  operation.lead().blame([&](const std::string& list) {
    const std::vector<Column> columns = schema.find_columns(list);
    schema.refuse_late_keys_under_all();
    schema.remove(columns);
    for (const std::string& name : {into.name, into.value}) {
      if (!schema.has(name)) continue;
      throw usage_error("there is a column {} already; give other names with --into name,value",
                        in_quotes(name));
    }
    schema.reserve_names({into.name, into.value});
    binder.add_expansion([&](Carried carried) {
      return make_unpivot(columns, into.name, into.value, schema, std::move(carried));
    });
  });
}

void bind_flatten(const Operation& /*operation*/, Binder& binder) {
  Schema& schema = binder.schema();
  const auto has_keys = [&](const Column& column) {
    return schema.keys_of(column.slot) != nullptr;
  };
  if (!schema.is_json() && std::ranges::none_of(schema.columns(), has_keys)) {
    binder.notes.emplace_back(
        "--flatten changed nothing, as the input is no JSON. json(column, \"a.b\") reads the JSON "
        "in a cell.");
    return;
  }
  binder.add_step(make_flatten(schema, binder.field_style(), !binder.reading().columns.empty()));
  std::set<std::string, std::less<>> names;
  for (const Column& column : schema.columns()) names.insert(column.name);
  schema.reserve_names(std::move(names));
}

}  // namespace

const OperationKind unpivot_operation{
    .leads = {{"unpivot", "a,b", "make a row of each of these columns: wide to long"}},
    .companions = {{"into", "name,value", "what --unpivot calls its two columns"}},
    .bind = bind_unpivot};

const OperationKind flatten_operation{
    .leads = {{"flatten", "", "replace each JSON object by its leaves, named a.b.c"}},
    .bind = bind_flatten};

}  // namespace mrclean
