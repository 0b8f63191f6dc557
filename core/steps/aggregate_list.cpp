#include "core/steps/aggregate_list.h"

#include <algorithm>

#include "core/expr/functions.h"
#include "core/expr/named_list.h"
#include "core/expr/parser.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

using expr::Mistake;
using expr::Term;
using expr::Token;
using Input = AggregateFunction::Input;
using Method = AggregateFunction::Method;
using Parameter = AggregateFunction::Parameter;

const AggregateFunction& function_named(const Token& name, bool is_window) {
  std::vector<std::string> allowed;
  for (const AggregateFunction& function : aggregate_functions()) {
    const bool is_allowed = is_window || !function.is_running();
    if (name.is(function.name) && is_allowed) return function;
    if (name.is(function.name))
      throw Mistake(name.at, "{} gives a value for each row; write --window for --agg", name.value);
    if (is_allowed) allowed.emplace_back(function.name);
  }
  throw expr::unknown_function(name, allowed);
}

bool is_column_name(const Token& token) {
  return token.kind == Token::Kind::word || token.kind == Token::Kind::quoted_name;
}

AggregateCall parse_call(std::string_view list, const expr::NamedItem& item, bool is_window) {
  expr::TokenReader tokens(list.substr(0, item.end), item.expression);
  if (tokens.peek().kind != Token::Kind::word || !tokens.peek(1).is("("))
    tokens.fail_expecting("a function such as count() or sum(x)");
  const AggregateFunction& function = function_named(tokens.take(), is_window);
  tokens.expect("(");

  AggregateCall call{item.name, &function, list, item.begin, 0, item.end};
  const bool takes_rows =
      function.input == Input::optional && (tokens.take_if("*") || tokens.peek().is(")"));
  call.has_input = function.input != Input::none && !takes_rows;
  call.input_at = tokens.peek().at;
  if (call.name.empty()) {
    call.name = function.name;
    if (is_column_name(tokens.peek()) && (tokens.peek(1).is(")") || tokens.peek(1).is(",")))
      call.name += "_" + tokens.peek().value;
  }
  return call;
}

void expect_end_of_call(expr::Parser& parser) {
  parser.expect(")");
  if (parser.peek().kind != Token::Kind::end) parser.fail_expecting("',' or the end");
}

// Parses the constant that some functions take after their input.
void take_parameter(expr::Parser& parser, Aggregation& aggregation) {
  const Parameter parameter = aggregation.function->parameter;
  if (parameter == Parameter::none) return;
  if (!parser.take_if(",")) {
    throw Mistake(parser.peek().at, "wrong number of arguments; write {}",
                  aggregation.function->synopsis());
  }
  const Term constant = parser.expression();
  if (parameter == Parameter::separator) {
    aggregation.separator = expr::text_constant(constant, "the separator");
    return;
  }
  const std::optional<Decimal> fraction = expr::number_constant(constant);
  if (!fraction || *fraction < Decimal(0) || *fraction > Decimal(1))
    throw Mistake(constant.at, "this must be a number from 0 to 1, such as 0.95");
  aggregation.fraction = *fraction;
}

bool needs_numbers(const AggregateFunction& function, ValueType input) {
  return function.input == Input::number ||
         (function.input == Input::comparable && input == ValueType::field);
}

bool passes_over_nulls(const AggregateFunction& function) {
  return function.method != Method::previous && function.method != Method::next &&
         function.method != Method::join;
}

// Gives the input a slot, and the step that fills it. `text` is the input as it was written.
void compute_input(Term& input, std::string_view text, bool is_numeric, BoundAggregate& bound,
                   Schema& schema, ComputedInputs& computed) {
  const auto same = computed.find(text);
  if (same != computed.end()) {
    bound.aggregation.input = same->second;
    return;
  }
  const bool gives_numbers = input.type == ValueType::number;
  if (is_numeric) input = expr::term_of(as_number(input));
  const Slot slot = schema.add_slot({}, column_type(input.type));
  schema.use(slot);
  schema.added_bytes(slot) = input.added_bytes;
  bound.aggregation.input = slot;
  bound.step = store_term(input, slot);
  if (gives_numbers) computed.emplace(text, slot);
}

}  // namespace

std::vector<AggregateCall> parse_aggregate_list(std::string_view list, bool is_window) try {
  std::vector<AggregateCall> calls;
  for (const expr::NamedItem& item : expr::split_named_list(list)) {
    AggregateCall call = parse_call(list, item, is_window);
    if (std::ranges::count(calls, call.name, &AggregateCall::name) > 0) {
      throw Mistake(call.at, "two results are named {}; give this one another, as in name=sum(x)",
                    in_quotes(call.name));
    }
    calls.push_back(std::move(call));
  }
  return calls;
} catch (const Mistake& mistake) {
  throw mistake.shown_in(list);
}

BoundAggregate bind_aggregate(const AggregateCall& call, Schema& schema,
                              ComputedInputs& computed) try {
  const AggregateFunction& function = *call.function;
  BoundAggregate bound{{call.name, &function}};
  Aggregation& aggregation = bound.aggregation;
  expr::Parser parser(call.list.substr(0, call.end), call.input_at, schema);
  if (!call.has_input) {
    expect_end_of_call(parser);
    return bound;
  }
  Term input = parser.expression();
  const std::string_view text = call.list.substr(call.input_at, parser.peek().at - call.input_at);
  take_parameter(parser, aggregation);
  expect_end_of_call(parser);
  if (function.input == Input::optional && input.type == ValueType::boolean) {
    throw Mistake(input.at,
                  "count would also count where this is false; write sum(if(condition, 1, 0))");
  }

  if (function.input == Input::comparable && input.holds_times())
    input = expr::term_of(as_time(input));
  const bool is_numeric = needs_numbers(function, input.type);
  if (function.result) {
    aggregation.kind = *function.result;
  } else if (!is_numeric) {
    aggregation.kind = column_type(input.type);
    bound.source = input.source_type;
  }
  // NA may be Namibia, which must not be passed over as a null. Counting such codes takes a step,
  // so even a plain column is then computed into a slot of its own.
  const bool counts_codes = !is_numeric && passes_over_nulls(function) && audit_codes(input);
  if (counts_codes) input.slot = no_slot;
  if (input.slot == no_slot) {
    compute_input(input, text, is_numeric, bound, schema, computed);
  } else {
    aggregation.input = input.slot;
    if (is_numeric && input.type != ValueType::number) bound.step = check_number(input);
  }
  return bound;
} catch (const Mistake& mistake) {
  throw mistake.shown_in(call.list);
}

}  // namespace mrclean
