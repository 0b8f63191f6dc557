#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/collect/aggregate.h"
#include "core/data/schema.h"
#include "core/data/step.h"

namespace mrclean {

// One item of "name=f(EXPR),...". Its name is known before its expression is compiled.
struct AggregateCall {
  std::string name;
  const AggregateFunction* function;
  std::string_view list;  // the whole argument
  size_t at;              // where the item begins in it
  size_t input_at;        // where its expression begins
  size_t end;             // where the item ends
  bool has_input = true;
};

// Throws a usage error.
std::vector<AggregateCall> parse_aggregate_list(std::string_view list, bool is_window);

struct BoundAggregate {
  Aggregation aggregation;  // whose result has no slot yet
  // Leaves the input in its slot, and rejects a row whose input must be a number and is neither
  // that nor null. It is null if there is nothing to do.
  std::unique_ptr<Step> step{};
  std::optional<Type> source{};  // of the column whose values the result passes on
};

// The slots of the numbers that a list's earlier items compute, by their text.
using ComputedInputs = std::map<std::string_view, Slot>;

// Compiles the call's input. Throws a usage error.
BoundAggregate bind_aggregate(const AggregateCall& call, Schema& schema, ComputedInputs& computed);

}  // namespace mrclean
