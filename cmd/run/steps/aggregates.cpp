#include "cmd/run/steps/aggregates.h"

#include <set>

#include "core/base/error.h"

namespace mrclean {

std::vector<WrittenCall> calls_of(const Operation& operation, std::string_view option) {
  std::vector<WrittenCall> calls;
  for (const WrittenOption& written : operation.options) {
    if (written.name() != option) continue;
    written.blame([&](const std::string& list) {
      for (AggregateCall& call : parse_aggregate_list(list, option == "window"))
        calls.push_back({&written, std::move(call)});
    });
  }
  std::set<std::string_view> names;
  for (const WrittenCall& written : calls) {
    if (!names.insert(written.call.name).second) refuse_name(written);
  }
  return calls;
}

void refuse_name(const WrittenCall& written) {
  throw written.option->blamed(
      usage_error("two columns would be named {}; give this one another, as in name=count()",
                  in_quotes(written.call.name)));
}

std::vector<BoundAggregate> bind_calls(std::span<const WrittenCall> calls, Binder& binder) {
  std::vector<BoundAggregate> bound;
  ComputedInputs computed;
  for (const WrittenCall& written : calls) {
    written.option->blame([&](const std::string& /*list*/) {
      bound.push_back(bind_aggregate(written.call, binder.schema(), computed));
    });
    if (bound.back().step) binder.add_step(std::move(bound.back().step));
  }
  return bound;
}

std::vector<Aggregation> in_order(std::vector<Aggregation> functions,
                                  const std::vector<SortKey>& order) {
  for (Aggregation& each : functions) {
    if (each.heeds_order()) each.order = order;
  }
  return functions;
}

}  // namespace mrclean
