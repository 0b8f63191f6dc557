#include <functional>

#include "core/expr/mistake.h"
#include "core/expr/operations.h"

namespace mrclean::expr {
namespace {

template <auto compute, typename Second>
Term arithmetic(NodePtr<Number> first, NodePtr<Second> second) {
  const auto checked = [](Place place, const Number& a, const Second& b) {
    Number result;
    if (a.null || b.null) return result;
    result.null = !compute(a.value, b.value, result.value);
    if (result.null) place.reject(Reason::out_of_range);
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
  const auto exact = [compute](Place, const Number& a) { return Number{compute(a.value), a.null}; };
  return term_of(per_row(exact, as_number(operand)));
}

void refuse_zero(const Term& divisor) {
  if (number_constant(divisor) == Decimal(0)) throw Mistake(divisor.at, "cannot divide by zero");
}

}  // namespace

Term make_sum(Operands operands) { return binary<add>(operands); }
Term make_difference(Operands operands) { return binary<subtract>(operands); }
Term make_product(Operands operands) { return binary<multiply>(operands); }

Term make_quotient(Operands operands) {
  refuse_zero(operands[1]);
  return binary<divide>(operands);
}

Term make_remainder(Operands operands) {
  refuse_zero(operands[1]);
  return binary<remainder>(operands);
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
  NodePtr<Integer> places = operands.size() == 1 ? constant(Integer{0, false})
                                                 : as_integer(
                                                       operands[1], [](int64_t) { return true; },
                                                       "the number of places must be whole");
  return arithmetic<round>(std::move(number), std::move(places));
}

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
  const auto checked = [convert, slot = term.slot](Place place, const Number& number) {
    const Integer integer = number.null ? Integer{} : convert(number.value);
    if (integer.null && !number.null) place.reject(Reason::out_of_range, slot);
    return integer;
  };
  return per_row(checked, as_number(term));
}

}  // namespace mrclean::expr
