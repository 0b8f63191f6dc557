#include <algorithm>
#include <array>
#include <set>

#include "core/base/text.h"
#include "core/expr/mistake.h"
#include "core/expr/parser.h"
#include "core/steps/expression_steps.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

using expr::Mistake;
using expr::Term;
using expr::Token;

struct NamedAggregate {
  std::string_view name;
  Aggregate function;
};

constexpr auto aggregates = std::to_array<NamedAggregate>({
    {"count", Aggregate::count},
    {"sum", Aggregate::sum},
    {"min", Aggregate::min},
    {"max", Aggregate::max},
    {"mean", Aggregate::mean},
    {"first", Aggregate::first},
    {"last", Aggregate::last},
});

bool needs_numbers(Aggregate function, ValueType input) {
  if (function == Aggregate::min || function == Aggregate::max) {
    return input == ValueType::field || input == ValueType::number;
  }
  return function == Aggregate::sum || function == Aggregate::mean;
}

class Planner {
 public:
  Planner(std::string_view argument, Schema& schema, const Dialect& dialect,
          std::vector<std::unique_ptr<Step>>& steps)
      : parser_(argument, 0, schema), schema_(schema), dialect_(dialect), steps_(steps) {}

  std::vector<Aggregation> plan() {
    std::vector<Aggregation> planned;
    do {
      const size_t at = parser_.peek().at;
      Aggregation next = aggregation();
      if (std::ranges::count(planned, next.name, &Aggregation::name) > 0) {
        throw Mistake(at, "two results are named {}; give this one another, as in name=sum(x)",
                      in_quotes(next.name));
      }
      planned.push_back(std::move(next));
    } while (parser_.take_if(","));
    if (parser_.peek().kind != Token::Kind::end) parser_.fail_expecting("',' or the end");
    return planned;
  }

 private:
  Aggregation aggregation() {
    Aggregation result;
    if (parser_.peek(1).is("=") && parser_.peek().kind != Token::Kind::symbol) {
      result.name = parser_.take().value;
      parser_.take();
    }
    const NamedAggregate& aggregate = take_aggregate();
    std::string default_name(aggregate.name);
    parser_.expect("(");
    if (aggregate.function != Aggregate::count ||
        !(parser_.take_if("*") || parser_.peek().is(")"))) {
      const std::string& first_word = parser_.peek().value;
      Term input = parser_.expression();
      if (input.slot != no_slot) {
        default_name += "_" + (schema_.has(first_word) ? first_word : schema_.name_of(input.slot));
      }
      if (aggregate.function == Aggregate::count && input.type == ValueType::boolean) {
        throw Mistake(input.at,
                      "count would also count where this is false; write sum(if(condition, 1, 0))");
      }
      result.function = aggregate.function;
      result.numeric = needs_numbers(aggregate.function, input.type);
      result.computed = input.type == ValueType::number;
      result.input = place_in_slot(input, result.numeric);
    }
    parser_.expect(")");
    if (result.name.empty()) result.name = default_name;
    return result;
  }

  const NamedAggregate& take_aggregate() {
    if (parser_.peek().kind != Token::Kind::word || !parser_.peek(1).is("(")) {
      parser_.fail_expecting("a function such as count() or sum(x)");
    }
    const Token& name = parser_.take();
    std::vector<std::string> names;
    for (const NamedAggregate& aggregate : aggregates) {
      if (name.is(aggregate.name)) return aggregate;
      names.emplace_back(aggregate.name);
    }
    throw expr::unknown_function(name.at, name.value, names);
  }

  Slot place_in_slot(Term& input, bool numeric) {
    if (input.slot != no_slot) {
      if (numeric && input.type != ValueType::number && checked_.insert(input.slot).second) {
        steps_.push_back(check_number(input, dialect_));
      }
      return input.slot;
    }
    if (numeric) input = expr::term_of(as_number(input));
    const Slot slot = schema_.add_slot({}, input.type);
    steps_.push_back(store_term(input, slot, dialect_));
    return slot;
  }

  expr::Parser parser_;
  Schema& schema_;
  const Dialect& dialect_;
  std::vector<std::unique_ptr<Step>>& steps_;
  std::set<Slot> checked_;
};

}  // namespace

std::vector<Aggregation> plan_aggregations(std::string_view argument, Schema& schema,
                                           const Dialect& dialect,
                                           std::vector<std::unique_ptr<Step>>& steps) try {
  return Planner(argument, schema, dialect, steps).plan();
} catch (const Mistake& mistake) {
  throw mistake.shown_in(argument);
}

}  // namespace mrclean
