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
// Binds the calls, and adds the steps that compute their inputs.
std::vector<BoundAggregate> bind_calls(std::span<const WrittenCall> calls, Binder& binder);
// Throws the usage error for a call whose result has the name of another column.
[[noreturn]] void refuse_name(const WrittenCall& written);

// Tells the rows' order to those of the functions that depend on it, such as first().
std::vector<Aggregation> in_order(std::vector<Aggregation> functions,
                                  const std::vector<SortKey>& order);

// Sets a column for each function, over the rows that have the same text in `keys`.
void add_window(const Slots& keys, std::vector<BoundAggregate> functions, Binder& binder);

}  // namespace mrclean
