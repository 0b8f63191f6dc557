#include "core/collect/aggregate.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "core/collect/accumulator.h"

namespace mrclean {
namespace {

using Input = AggregateFunction::Input;
using Method = AggregateFunction::Method;
using Parameter = AggregateFunction::Parameter;

constexpr auto functions = std::to_array<AggregateFunction>({
    {.name = "count",
     .input = Input::optional,
     .method = Method::accumulator,
     .result = ValueType::number,
     .make_accumulator = make_count},
    {.name = "sum",
     .input = Input::number,
     .method = Method::accumulator,
     .make_accumulator = make_sum},
    {.name = "mean",
     .input = Input::number,
     .method = Method::accumulator,
     .make_accumulator = make_mean},
    {.name = "min",
     .input = Input::comparable,
     .method = Method::accumulator,
     .make_accumulator = make_min},
    {.name = "max",
     .input = Input::comparable,
     .method = Method::accumulator,
     .make_accumulator = make_max},
    {.name = "first",
     .input = Input::any,
     .method = Method::accumulator,
     .depends_on_order = true,
     .make_accumulator = make_first},
    {.name = "last",
     .input = Input::any,
     .method = Method::accumulator,
     .depends_on_order = true,
     .make_accumulator = make_last},
    {.name = "median", .input = Input::number, .method = Method::quantile},
    {.name = "quantile",
     .input = Input::number,
     .method = Method::quantile,
     .parameter = Parameter::fraction},
    {.name = "stddev",
     .input = Input::number,
     .method = Method::accumulator,
     .make_accumulator = make_stddev},
    {.name = "count_distinct",
     .input = Input::any,
     .method = Method::count_distinct,
     .result = ValueType::number},
    {.name = "mode", .input = Input::any, .method = Method::mode, .depends_on_order = true},
    {.name = "join",
     .input = Input::any,
     .method = Method::join,
     .result = ValueType::field,
     .parameter = Parameter::separator,
     .depends_on_order = true},
    {.name = "row_number",
     .input = Input::none,
     .method = Method::row_number,
     .depends_on_order = true},
    {.name = "previous", .input = Input::any, .method = Method::previous, .depends_on_order = true},
    {.name = "next", .input = Input::any, .method = Method::next, .depends_on_order = true},
    {.name = "fill_down",
     .input = Input::any,
     .method = Method::fill_down,
     .depends_on_order = true},
    {.name = "running_sum",
     .input = Input::number,
     .method = Method::running_sum,
     .depends_on_order = true},
});

}  // namespace

std::string AggregateFunction::synopsis() const {
  if (input == Input::none) return fmt::format("{}()", name);
  if (input == Input::optional) return fmt::format("{}([x])", name);
  if (parameter == Parameter::none) return fmt::format("{}(x)", name);
  return fmt::format("{}(x, {})", name, parameter == Parameter::fraction ? "p" : "\"separator\"");
}

std::span<const AggregateFunction> aggregate_functions() { return functions; }

const AggregateFunction& aggregate_function(std::string_view name) {
  const auto* found = std::ranges::find(functions, name, &AggregateFunction::name);
  assert(found != functions.end());
  return *found;
}

Error too_many_digits(const Aggregation& aggregation) {
  return failure("the aggregate {} needs more than {} digits; round() its values first",
                 in_quotes(aggregation.name), Decimal::most_digits);
}

}  // namespace mrclean
