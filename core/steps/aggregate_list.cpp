#include "core/steps/aggregate_list.h"

#include <algorithm>

#include "core/expr/functions.h"
#include "core/expr/parser.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

using expr::Mistake;
using expr::Term;
using expr::Token;

AggregateCall take_call(std::string_view list, expr::TokenReader& tokens,
                        std::span<const std::string> function_names) {
  AggregateCall call{{}, {}, list, tokens.peek().at, 0};
  if (tokens.peek(1).is("=") && tokens.peek().kind != Token::Kind::symbol) {
    call.name = tokens.take().value;
    tokens.take();
  }
  if (tokens.peek().kind != Token::Kind::word || !tokens.peek(1).is("(")) {
    tokens.fail_expecting("a function such as count() or sum(x)");
  }
  const Token& function = tokens.take();
  const auto known =
      std::ranges::find_if(function_names, [&](auto& name) { return function.is(name); });
  if (known == function_names.end() &&
      std::ranges::count(aggregate_names(true), function.value) > 0)
    throw Mistake(function.at, "{} gives a value for each row; write --window for --agg",
                  function.value);
  if (known == function_names.end()) throw expr::unknown_function(function, function_names);
  call.function = static_cast<Aggregate>(known - function_names.begin() + 1);
  tokens.take();
  if (call.function == Aggregate::count && (tokens.take_if("*") || tokens.peek().is(")"))) {
    call.function = Aggregate::count_rows;
  }
  const Token& first = tokens.peek();
  call.input_at = first.at;
  const bool is_column =
      (first.kind == Token::Kind::word || first.kind == Token::Kind::quoted_name) &&
      tokens.peek(1).is(")");
  if (call.name.empty()) call.name = is_column ? *known + "_" + first.value : *known;
  for (size_t depth = 1; depth > 0 && tokens.peek().kind != Token::Kind::end;) {
    const Token& token = tokens.take();
    depth += size_t{token.is("(")} - size_t{token.is(")")};
    call.end = token.at + 1;
  }
  return call;
}

bool needs_numbers(Aggregate function, ValueType input) {
  if (function == Aggregate::min || function == Aggregate::max) return input == ValueType::field;
  return function == Aggregate::sum || function == Aggregate::mean ||
         function == Aggregate::running_sum;
}

}  // namespace

std::span<const std::string> aggregate_names(bool is_window) {
  // In the order of Aggregate, after count_rows.
  static const std::vector<std::string> names{"count",    "sum",       "min",        "max",
                                              "mean",     "first",     "last",       "row_number",
                                              "previous", "fill_down", "running_sum"};
  return std::span(names).first(
      static_cast<size_t>(is_window ? Aggregate::running_sum : Aggregate::last));
}

std::vector<AggregateCall> parse_aggregate_list(std::string_view list, bool is_window) try {
  expr::TokenReader tokens(list, 0);
  std::vector<AggregateCall> calls;
  do {
    AggregateCall call = take_call(list, tokens, aggregate_names(is_window));
    if (std::ranges::count(calls, call.name, &AggregateCall::name) > 0) {
      throw Mistake(call.at, "two results are named {}; give this one another, as in name=sum(x)",
                    in_quotes(call.name));
    }
    calls.push_back(std::move(call));
  } while (tokens.take_if(","));
  if (tokens.peek().kind != Token::Kind::end) tokens.fail_expecting("',' or the end");
  return calls;
} catch (const Mistake& mistake) {
  throw mistake.shown_in(list);
}

Aggregation plan_aggregation(
    const AggregateCall& call, Schema& schema, ComputedInputs& computed,
    const std::function<std::vector<std::unique_ptr<Step>>&()>& find_steps) try {
  expr::Parser parser(call.list, call.input_at, schema);
  if (!call.has_input()) {
    parser.expect(")");
    return {call.name, call.function};
  }
  const std::string_view text = call.list.substr(call.input_at, call.end - call.input_at);
  if (const auto same = computed.find(text); same != computed.end())
    return {call.name, call.function, same->second};
  const bool takes_column_as_it_is =
      call.depends_on_order() && call.function != Aggregate::running_sum &&
      parser.peek(1).is(")") && schema.has(parser.peek().value) &&
      parser.peek().kind != Token::Kind::text && parser.peek().kind != Token::Kind::number;
  std::vector<std::unique_ptr<Step>> none;
  auto& steps = takes_column_as_it_is && call.function >= Aggregate::previous ? none : find_steps();
  Term input = parser.expression();
  parser.expect(")");
  if (call.function == Aggregate::count && input.type == ValueType::boolean) {
    throw Mistake(input.at,
                  "count would also count where this is false; write sum(if(condition, 1, 0))");
  }
  if ((call.function == Aggregate::min || call.function == Aggregate::max) && input.holds_times())
    input = expr::term_of(as_time(input));
  const bool numeric = needs_numbers(call.function, input.type);
  Aggregation planned{
      call.name, call.function, input.slot,
      numeric || call.function == Aggregate::count ? ValueType::number : column_type(input.type)};
  if (input.slot == no_slot) {
    const bool is_number = input.type == ValueType::number;
    if (numeric) input = expr::term_of(as_number(input));
    steps.push_back(
        store_term(input, planned.input = schema.add_slot({}, column_type(input.type))));
    schema.use(planned.input);
    schema.added_bytes(planned.input) = input.added_bytes;
    if (is_number) computed.emplace(text, planned.input);
  } else if (numeric && input.type != ValueType::number) {
    steps.push_back(check_number(input));
  }
  return planned;
} catch (const Mistake& mistake) {
  throw mistake.shown_in(call.list);
}

}  // namespace mrclean
