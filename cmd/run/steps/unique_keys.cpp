#include "cmd/run/steps/unique_keys.h"

#include "cmd/run/steps/aggregates.h"
#include "core/collect/key_claims.h"
#include "core/expr/quoting.h"

namespace mrclean {
namespace {

using expr::quoted_name;

// Adds a window with one aggregate, and returns the name of its result. `input` may be empty.
std::string add_window_column(std::string_view function, const std::string& input,
                              std::span<const std::string> over, HelperColumns& helpers,
                              Binder& binder) {
  Schema& schema = binder.schema();
  Slots keys;
  for (const std::string& name : over) keys.push_back(schema.find(name));
  const std::string result = helpers.new_name();
  std::vector<BoundAggregate> figure;
  figure.push_back(
      {{result, &aggregate_function(function), input.empty() ? no_slot : schema.find(input)}});
  // A row of totals does no harm to these figures.
  const bool aggregates = binder.aggregates;
  add_window(keys, std::move(figure), binder);
  binder.aggregates = aggregates;
  return result;
}

// With one key, the first row that passes takes it. So a row's key is free if no earlier row with
// that key has passed, which a running sum tells.
std::string bind_only_key(const UniqueColumns& key, const std::string& passes,
                          HelperColumns& helpers, Binder& binder) {
  const std::string claims =
      helpers.compute(fmt::format("if({}, 0, {})", key.lacks_value, quoted_name(passes)));
  const std::string so_far = add_window_column("running_sum", claims, key.names, helpers, binder);
  return fmt::format("{} == {}", quoted_name(so_far), quoted_name(claims));
}

// With several keys, whether a row takes one depends on its others, so the rows are walked in
// order. A key's value is first replaced by the number of the first row that has it, which is
// compact.
std::vector<std::string> bind_several_keys(std::span<const UniqueColumns> keys,
                                           const std::string& passes, HelperColumns& helpers,
                                           Binder& binder) {
  const std::string row = add_window_column("row_number", "", {}, helpers, binder);
  std::vector<std::string> first_rows;
  for (const UniqueColumns& key : keys) {
    const std::string own =
        helpers.compute(fmt::format("if({}, null, {})", key.lacks_value, quoted_name(row)));
    first_rows.push_back(add_window_column("min", own, key.names, helpers, binder));
  }

  Schema& schema = binder.schema();
  KeyClaims claims{{}, schema.find(passes)};
  std::vector<std::string> conditions;
  for (const std::string& first_row : first_rows) {
    const std::string is_taken = helpers.new_name();
    claims.keys.push_back({schema.find(first_row), schema.add(is_taken, ValueType::number)});
    schema.use(claims.keys.back().is_taken);
    conditions.push_back(quoted_name(is_taken) + " == 0");
  }
  const auto make = [claims](const std::vector<SortKey>& order, Carried carried) {
    return make_key_claims(claims, order, std::move(carried));
  };
  binder.gather({plan::Gathering::Input::by_keys, plan::Gathering::Output::renumbered, make});
  return conditions;
}

}  // namespace

std::vector<std::string> bind_unique_keys(std::span<const UniqueColumns> keys,
                                          const std::string& passes, HelperColumns& helpers,
                                          Binder& binder) {
  if (keys.size() == 1) return {bind_only_key(keys.front(), passes, helpers, binder)};
  return bind_several_keys(keys, passes, helpers, binder);
}

}  // namespace mrclean
