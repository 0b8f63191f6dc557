#include "core/expr/functions.h"
#include "core/expr/reader.h"
#include "core/value/amount.h"

namespace mrclean::expr {
namespace {

// Null gives null. A row for which `compute` fails is rejected as out of range.
template <auto compute, typename Second>
Term arithmetic(NodePtr<Number> first, NodePtr<Second> second) {
  const auto checked = [](RowContext context, const Number& a, const Second& b) {
    Number result;
    if (a.null || b.null) return result;
    result.null = !compute(a.value, b.value, result.value);
    if (result.null) context.reject(Reason::out_of_range);
    return result;
  };
  return term_of(per_row(checked, std::move(first), std::move(second)));
}

using Binary = bool (*)(const Decimal&, const Decimal&, Decimal&);

template <Binary compute>
Term binary(Operands operands) {
  NodePtr<Number> first = as_number(operands[0]);
  return arithmetic<compute>(std::move(first), as_number(operands[1]));
}

template <typename Compute>
Term unary(Term& operand, Compute compute) {
  const auto exact = [compute](RowContext, const Number& a) {
    return Number{compute(a.value), a.null};
  };
  return term_of(per_row(exact, as_number(operand)));
}

template <Binary compute>
Term dividing(Operands operands) {
  if (number_constant(operands[1]) == Decimal(0))
    throw Mistake(operands[1].at, "cannot divide by zero");
  return binary<compute>(operands);
}

Term make_negative(Operands operands) {
  if (const auto value = number_constant(operands[0])) return number_term(-*value);
  return unary(operands[0], std::negate());
}

Term make_num(Operands operands) {
  if (const auto value = number_constant(operands[0])) return number_term(*value);
  return term_of(as_number(operands[0]));
}

Term make_abs(Operands operands) {
  return unary(operands[0], [](const Decimal& number) { return abs(number); });
}

Term make_round(Operands operands) {
  NodePtr<Number> number = as_number(operands[0]);
  const auto is_any = [](int64_t /*places*/) { return true; };
  NodePtr<Integer> places =
      operands.size() == 1 ? constant(Integer{0, false})
                           : as_integer(operands[1], is_any, "the number of places must be whole");
  return arithmetic<round>(std::move(number), std::move(places));
}

// Compiles ceil() for a `step` of 1, and floor() for -1. It rounds to the nearest whole number, and
// takes one step if that went the wrong way.
template <int step>
Term make_whole(Operands operands) {
  return unary(operands[0], [](const Decimal& number) {
    Decimal whole = number;
    round(number, 0, whole);
    if (step < 0 ? whole > number : whole < number) add(whole, Decimal(step), whole);
    return whole;
  });
}

// amount() cuts the numeral out of each text, reads all the numerals at once, and then applies what
// stood around each, such as brackets for a minus.
class AmountNode final : public Node<Number> {
 public:
  explicit AmountNode(Term& term)
      : reader_(term, /*is_whole=*/false), type_(term.text_type()), texts_(as_text(term)) {}

  Values<Number> evaluate(Evaluation& pass, Rows rows) const override {
    const Values<Field> texts = texts_->evaluate(pass, rows);
    auto* numerals = pass.scratch<Field>();
    auto* factors = pass.scratch<int64_t>();
    for (const Row row : rows) {
      const Amount amount =
          type_.is_null(texts[row]) ? Amount{Field().text()} : find_amount(texts[row].text());
      numerals[row] = Field(amount.number, texts[row].kind);
      factors[row] = amount.factor;
    }
    const Number* numbers = reader_.read(pass, numerals, rows);
    auto* amounts = pass.scratch<Number>();
    for (const Row row : rows) {
      amounts[row].null = numbers[row].null ||
                          !multiply(numbers[row].value, Decimal(factors[row]), amounts[row].value);
      if (amounts[row].null && !numbers[row].null) pass.reject(row, {Reason::out_of_range});
    }
    return Values<Number>::by_row(amounts);
  }

 private:
  Reader<Number> reader_;
  Type type_;
  NodePtr<Field> texts_;
};

Term make_amount(Operands operands) { return term_of(std::make_unique<AmountNode>(operands[0])); }

}  // namespace

const std::vector<Function> number_functions{
    {"+", "", 2, 2, binary<add>},
    {"-", "", 2, 2, binary<subtract>},
    {"*", "", 2, 2, binary<multiply>},
    {"/", "", 2, 2, dividing<divide>},
    {"%", "", 2, 2, dividing<remainder>},
    {"unary -", "", 1, 1, make_negative},
    {"abs", "number", 1, 1, make_abs},
    {"amount", "text", 1, 1, make_amount},
    {"ceil", "number", 1, 1, make_whole<1>},
    {"floor", "number", 1, 1, make_whole<-1>},
    {"num", "text", 1, 1, make_num},
    {"round", "number[, places]", 1, 2, make_round},
};

NodePtr<Integer> as_integer(Term& term, bool (*allowed)(int64_t), std::string_view must_be) {
  const auto convert = [allowed](const Decimal& number) {
    Integer integer;
    integer.null = !to_integer(number, integer.value) || !allowed(integer.value);
    return integer;
  };
  if (const auto value = number_constant(term)) {
    if (convert(*value).null) throw Mistake(term.at, "{}", must_be);
    return constant(convert(*value));
  }
  const auto checked = [convert, slot = term.slot](RowContext context, const Number& number) {
    const Integer integer = number.null ? Integer{} : convert(number.value);
    if (integer.null && !number.null) context.reject(Reason::out_of_range, slot);
    return integer;
  };
  return per_row(checked, as_number(term));
}

}  // namespace mrclean::expr
