#include "core/collect/aggregate.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "core/collect/accumulator.h"

namespace mrclean {
namespace {

using Input = AggregateFunction::Input;
using Method = AggregateFunction::Method;

constexpr auto functions = std::to_array<AggregateFunction>({
    {.name = "count",
     .input = Input::optional,
     .method = Method::accumulator,
     .gives_number = true,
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
    {.name = "row_number",
     .input = Input::none,
     .method = Method::row_number,
     .depends_on_order = true},
    {.name = "previous", .input = Input::any, .method = Method::previous, .depends_on_order = true},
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

std::span<const AggregateFunction> aggregate_functions() { return functions; }

const AggregateFunction& aggregate_function(std::string_view name) {
  const auto* found = std::ranges::find(functions, name, &AggregateFunction::name);
  assert(found != functions.end());
  return *found;
}

}  // namespace mrclean
