#include "core/expr/functions.h"

// These nodes evaluate an operand only for the rows that need it, so that a guard keeps the other
// rows from being rejected.
namespace mrclean::expr {
namespace {

template <typename Test>
Rows rows_where(Evaluation& pass, Rows rows, Test test) {
  Row* const first = pass.scratch<Row>();
  Row* next = first;
  for (const Row row : rows) {
    *next = row;
    next += test(row);
  }
  return {first, next};
}

template <typename T>
void evaluate_into(T* out, const Node<T>& node, Evaluation& pass, Rows rows) {
  const Values<T> values = node.evaluate(pass, rows);
  for (const Row row : rows) out[row] = values[row];
}

// Gives the first operand whose value `settles` the matter, or else the last.
template <typename T, typename Settles>
class FirstThat final : public Node<T> {
 public:
  explicit FirstThat(Operands operands) {
    for (Term& operand : operands) operands_.emplace_back(as<T>(operand), operand.text_type());
  }

  Values<T> evaluate(Evaluation& pass, Rows rows) const override {
    T* out = pass.scratch<T>();
    for (const auto& [operand, type] : std::span(operands_).first(operands_.size() - 1)) {
      const Values<T> values = operand->evaluate(pass, rows);
      rows = rows_where(pass, rows, [&its_type = type, values, out](Row row) {
        return !Settles()(its_type, out[row] = values[row]);
      });
    }
    evaluate_into(out, *operands_.back().first, pass, rows);
    return Values<T>::by_row(out);
  }

 private:
  std::vector<std::pair<NodePtr<T>, Type>> operands_;
};

template <bool wanted>
struct Is {
  bool operator()(const Type& /*type*/, bool truth) const { return truth == wanted; }
};

struct HasValue {
  template <typename T>
  bool operator()(const Type& type, const T& value) const {
    return !is_null(type, value);
  }
};

template <typename T>
using Coalesce = FirstThat<T, HasValue>;

template <typename T>
class If final : public Node<T> {
 public:
  explicit If(Operands operands)
      : condition_(as_condition(operands[0])),
        then_(as<T>(operands[1])),
        otherwise_(as<T>(operands[2])) {}

  Values<T> evaluate(Evaluation& pass, Rows rows) const override {
    const Values<bool> truth = condition_->evaluate(pass, rows);
    T* out = pass.scratch<T>();
    evaluate_into(out, *then_, pass, rows_where(pass, rows, [&](Row row) { return truth[row]; }));
    evaluate_into(out, *otherwise_, pass,
                  rows_where(pass, rows, [&](Row row) { return !truth[row]; }));
    return Values<T>::by_row(out);
  }

 private:
  NodePtr<bool> condition_;
  NodePtr<T> then_;
  NodePtr<T> otherwise_;
};

// The type that all have, null and "" aside. A mixture is a field.
ValueType common_type(Operands choices) {
  ValueType common = ValueType::null;
  for (const Term& choice : choices) {
    if (choice.literal == "") continue;
    common = common == ValueType::null || common == choice.type ? choice.type : ValueType::field;
  }
  return common == ValueType::null || common == ValueType::boolean ? ValueType::field : common;
}

template <template <typename> class Choice>
Term choose(ValueType type, Operands operands) {
  if (type == ValueType::number) return term_of(std::make_unique<Choice<Number>>(operands));
  if (type == ValueType::time) return term_of(std::make_unique<Choice<Time>>(operands));
  return {type, std::make_unique<const Choice<Field>>(operands)};
}

template <typename T>
Term test_for_null(Term& operand) {
  return term_of(per_row(
      [type = operand.text_type()](RowContext, const T& value) { return is_null(type, value); },
      as<T>(operand)));
}

template <bool wanted>
Term first_that_is(Operands operands) {
  return term_of(std::make_unique<FirstThat<bool, Is<wanted>>>(operands));
}

Term make_not(Operands operands) {
  return term_of(per_row([](RowContext, bool truth) { return !truth; }, as_condition(operands[0])));
}

Term make_if(Operands operands) {
  if (operands[1].type == ValueType::boolean && operands[2].type == ValueType::boolean) {
    return term_of(std::make_unique<If<bool>>(operands));
  }
  return choose<If>(common_type(operands.subspan(1)), operands);
}

Term make_coalesce(Operands operands) { return choose<Coalesce>(common_type(operands), operands); }

Term make_is_null(Operands operands) {
  if (operands[0].type == ValueType::number) return test_for_null<Number>(operands[0]);
  if (operands[0].type == ValueType::time) return test_for_null<Time>(operands[0]);
  return test_for_null<Field>(operands[0]);
}

}  // namespace

const std::vector<Function> logic_functions{
    {"and", "", 2, 2, first_that_is<false>},
    {"or", "", 2, 2, first_that_is<true>},
    {"not", "", 1, 1, make_not},
    {"coalesce", "value, value, ...", 1, many, make_coalesce},
    {"if", "condition, then, else", 3, 3, make_if},
    {"is_null", "value", 1, 1, make_is_null},
};

}  // namespace mrclean::expr
