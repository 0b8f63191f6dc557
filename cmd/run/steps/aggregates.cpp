#include "cmd/run/steps/aggregates.h"

#include <algorithm>
#include <set>

#include "core/base/caret.h"
#include "core/expr/lexer.h"

namespace mrclean {
namespace {

// The calls of one step all see the rows as they were before it.
void refuse_own_results(const WrittenCall& written, std::span<const WrittenCall> earlier,
                        const Schema& schema) {
  const AggregateCall& call = written.call;
  expr::TokenReader tokens(call.list.substr(0, call.end), call.input_at);
  while (tokens.peek().kind != expr::Token::Kind::end) {
    const expr::Token& token = tokens.take();
    const bool is_name = token.kind == expr::Token::Kind::quoted_name ||
                         (token.kind == expr::Token::Kind::word && !tokens.peek().is("("));
    const auto is_named = [&](const WrittenCall& other) { return other.call.name == token.value; };
    if (!is_name || schema.has(token.value) || std::ranges::none_of(earlier, is_named)) continue;
    throw written.option->blamed(error_with_caret(
        message("{0} is a result of this same step. To use it, write --{1} ... --then --{1} ...",
                in_quotes(token.value), written.option->name()),
        call.list, token.at));
  }
}

}  // namespace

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
    if (names.contains(written.call.name)) refuse_name(written);
    names.insert(written.call.name);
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
    refuse_own_results(written, calls.first(bound.size()), binder.schema());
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
