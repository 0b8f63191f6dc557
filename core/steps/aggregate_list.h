#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/collect/accumulator.h"
#include "core/data/schema.h"
#include "core/data/step.h"

namespace mrclean {

// One item of "name=f(EXPR),...". Its name is known before its expression is compiled.
struct AggregateCall {
  std::string name;
  Aggregate function;
  std::string_view list;  // the whole argument
  size_t at;              // where the item begins in it
  size_t input_at;        // and its expression
  size_t end = 0;

  bool has_input() const {
    return function != Aggregate::count_rows && function != Aggregate::row_number;
  }
  bool depends_on_order() const { return function >= Aggregate::first; }
};

// Throws a usage error.
std::vector<AggregateCall> parse_aggregate_list(std::string_view list, bool is_window);
// For the aggregates, and with `is_window` for the others too.
std::span<const std::string> aggregate_names(bool is_window);

// The slots of the numbers that a list's earlier items compute, by their text.
using ComputedInputs = std::map<std::string_view, Slot>;

// Appends any step that leaves the input in its slot, and rejects a row whose input must be a
// number and is neither that nor null. It asks for `steps` before it looks up a column, if it may
// need them. The result has no slot yet.
Aggregation plan_aggregation(const AggregateCall& call, Schema& schema, ComputedInputs& computed,
                             const std::function<std::vector<std::unique_ptr<Step>>&()>& steps);

}  // namespace mrclean
