// The parser climbs precedences: operators_from() reads an operand, and then each operator that
// binds tightly enough, with its right side. There is no syntax tree. Each operator and call is
// compiled to a Term as soon as its operands are, by the `make` of its Function.

#include "core/expr/parser.h"

#include <algorithm>
#include <array>

#include "core/expr/functions.h"

namespace mrclean::expr {
namespace {

void check_nesting(size_t depth, size_t at) {
  if (depth <= nesting_limit) return;
  throw Mistake(at, "the expression nests more than {} deep; compute a part of it with --set",
                nesting_limit);
}

// Returns the type of the column whose values a function passes on, if it does. A choice among
// values, such as coalesce(), does so. Trimming and capitals change no value's meaning either.
std::optional<Type> source_type_of(const Function& function, const Term& result,
                                   std::span<const Term> operands) {
  const bool keeps_meaning =
      function.name == "trim" || function.name == "squeeze" || function.name == "upper";
  if (result.type != ValueType::field && !keeps_meaning) return std::nullopt;
  if (function.name == "json") return std::nullopt;
  const auto source = std::ranges::find_if(operands, [](const Term& operand) {
    return operand.source_type &&
           (operand.source_type->has_learnt() || operand.type == ValueType::time);
  });
  return source == operands.end() ? std::nullopt : source->source_type;
}

// Compiles a function, and gives the result what it takes over from the operands. `at` is where the
// result begins in the source.
Term apply(const Function& function, Operands operands, size_t at) {
  size_t depth = 0;
  Slots sources;
  for (const Term& operand : operands) {
    depth = std::max(depth, operand.depth + 1);
    check_nesting(depth, operands.back().at);
    sources.insert(sources.end(), operand.sources.begin(), operand.sources.end());
  }
  Term term = function.make(operands);
  term.at = at;
  term.depth = depth;
  for (const Term& operand : operands)
    term.added_bytes = std::min(term.added_bytes + operand.added_bytes, record_limit);
  if (!operands.empty()) {
    term.schema = operands.front().schema;
    term.is_tried = operands.front().is_tried;
  }
  term.sources = std::move(sources);
  term.source_type = source_type_of(function, term, operands);
  return term;
}

Term number_in(const Token& token) {
  Decimal number;
  const NumberStatus status = parse_decimal(token.value, '.', number);
  if (status == NumberStatus::malformed) {
    throw Mistake(token.at, "{} is not a number; put a column of that name in `backquotes`",
                  in_quotes(token.value));
  }
  if (status == NumberStatus::too_large) {
    throw Mistake(token.at, "a number can have {} digits and an exponent of {}; is this \"text\"?",
                  Decimal::most_digits, Decimal::most_scale);
  }
  return number_term(number);
}

}  // namespace

struct Parser::Operator {
  std::string_view spelling;
  Level level;
  bool takes_list = false;
};

Term Parser::expression() { return operators_from(Level::disjunction); }

const Parser::Operator* Parser::next_operator() const {
  static constexpr auto operators = std::to_array<Operator>({
      {"or", Level::disjunction},
      {"and", Level::conjunction},
      {"==", Level::comparison},
      {"!=", Level::comparison},
      {"<", Level::comparison},
      {"<=", Level::comparison},
      {">", Level::comparison},
      {">=", Level::comparison},
      {"~", Level::comparison},
      {"in", Level::comparison, true},
      {"not", Level::comparison, true},
      {"+", Level::sum},
      {"-", Level::sum},
      {"*", Level::product},
      {"/", Level::product},
      {"%", Level::product},
  });
  const auto* found =
      std::ranges::find_if(operators, [&](const Operator& op) { return peek().is(op.spelling); });
  return found == operators.end() ? nullptr : found;
}

// Reads an operand, and all the operators after it that bind at least as tightly as `least`.
Term Parser::operators_from(Level least) {
  Term left = operand(least);
  bool compared = false;
  while (const Operator* op = next_operator()) {
    if (op->level < least) break;
    if (op->level == Level::comparison) {
      if (compared) throw Mistake(peek().at, "comparisons do not chain; write a < b and b < c");
      compared = true;
    }
    const bool is_negated = take().is("not");
    if (is_negated) expect("in");
    std::vector<Term> operands;
    operands.push_back(std::move(left));
    if (op->takes_list) {
      append_list(operands);
    } else {
      const auto tighter = static_cast<Level>(static_cast<int>(op->level) + 1);
      operands.push_back(operators_from(tighter));
    }
    left = apply(find_operator(is_negated ? "in" : op->spelling), operands, operands[0].at);
    if (is_negated) left = apply(find_operator("not"), {&left, 1}, left.at);
  }
  // A lone = is refused here. Otherwise the caller would first complain that the value to its left
  // is no condition.
  if (peek().is("=")) fail_expecting("an operator");
  return left;
}

Term Parser::operand(Level least) {
  const Token& first = peek();
  check_nesting(nesting_, first.at);
  ++nesting_;
  Term term;
  if (least <= Level::negation && take_if("not")) {
    term = operators_from(Level::negation);
    term = apply(find_operator("not"), {&term, 1}, first.at);
  } else if (take_if("-") || take_if("+")) {
    term = operand(Level::sign);
    term = apply(find_operator(first.is("-") ? "unary -" : "num"), {&term, 1}, first.at);
  } else {
    term = primary();
    term.at = first.at;
    term.schema = &schema_;
    term.is_tried = is_trying_;
  }
  --nesting_;
  return term;
}

Term Parser::primary() {
  if (take_if("(")) {
    Term inner = expression();
    expect(")");
    return inner;
  }
  switch (peek().kind) {
    case Token::Kind::number: return number_in(take());
    case Token::Kind::text: return literal_term(ValueType::text, take().value);
    case Token::Kind::quoted_name: return named(take());
    case Token::Kind::word:
      if (peek().is("not")) break;
      return peek(1).is("(") ? call(take()) : named(take());
    default: break;
  }
  fail_expecting("a column, a number or \"text\"");
}

Term Parser::call(const Token& name) {
  const Function& function = find_function(name);
  std::vector<Term> operands;
  const bool was_trying = is_trying_;
  is_trying_ |= function.name == "try";
  if (peek(1).is(")")) {
    expect("(");
    expect(")");
  } else {
    append_list(operands);
  }
  is_trying_ = was_trying;
  if (operands.size() < function.least_operands || operands.size() > function.most_operands) {
    throw Mistake(name.at, "wrong number of arguments; write {}({})", function.name,
                  function.parameters);
  }
  return apply(function, operands, name.at);
}

Term Parser::named(const Token& name) {
  if (each_ != no_slot && name.is(placeholder)) return column_term(each_, schema_);
  if (!schema_.has(name.value)) {
    if (name.is("null")) return literal_term(ValueType::null, "");
    for (const char* truth : {"true", "false"}) {
      if (name.is(truth)) return literal_term(ValueType::boolean, truth);
    }
  }
  const Slot slot = at_offset(name.at, [&] { return schema_.find(name.value); });
  return column_term(slot, schema_);
}

void Parser::append_list(std::vector<Term>& terms) {
  expect("(");
  do {
    terms.push_back(expression());
  } while (take_if(","));
  if (!take_if(")")) fail_expecting("',' or ')'");
}

}  // namespace mrclean::expr
