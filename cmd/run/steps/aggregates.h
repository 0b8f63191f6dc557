#pragma once

#include <string_view>
#include <vector>

#include "cmd/run/binder.h"
#include "core/steps/aggregate_list.h"

// What --agg and --window share.
namespace mrclean {

struct WrittenCall {
  const WrittenOption* option;
  AggregateCall call;
};

// The calls in the operation's options of that name. They view the operation.
std::vector<WrittenCall> calls_of(const Operation& operation, std::string_view option);
// Adds the steps that compute their inputs.
std::vector<BoundAggregate> bind_calls(std::span<const WrittenCall> calls, Binder& binder);
[[noreturn]] void refuse_name(const WrittenCall& written);

// Gives the functions that depend on it the order of their rows.
std::vector<Aggregation> in_order(std::vector<Aggregation> functions,
                                  const std::vector<SortKey>& order);

// Sets a column for each function, over the rows that have the same text in `keys`.
void add_window(Slots keys, std::vector<BoundAggregate> functions, Binder& binder);

}  // namespace mrclean
