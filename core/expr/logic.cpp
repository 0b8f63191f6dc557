#include <algorithm>
#include <ranges>
#include <type_traits>

#include "core/data/key_table.h"
#include "core/expr/functions.h"

// These nodes evaluate an operand only for the rows that need it, so that a guard keeps the other
// rows from being rejected.
namespace mrclean::expr {
namespace {

// Returns the rows for which `test` holds, with no branch on its result.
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

// Gives each row the value of the first operand for which `Settles` holds, or else of the last.
// This is `and`, `or` and coalesce().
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
        out[row] = values[row];
        return !Settles()(its_type, out[row]);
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

// The operands are conditions and values by turns, and then the value for the other rows.
template <typename T>
class Case final : public Node<T> {
 public:
  explicit Case(Operands operands) {
    for (; operands.size() > 1; operands = operands.subspan(2)) {
      NodePtr<bool> condition = as_condition(operands[0]);
      choices_.emplace_back(std::move(condition), as<T>(operands[1]));
    }
    otherwise_ = as<T>(operands[0]);
  }

  Values<T> evaluate(Evaluation& pass, Rows rows) const override {
    T* out = pass.scratch<T>();
    for (const auto& [condition, value] : choices_) {
      const Values<bool> truth = condition->evaluate(pass, rows);
      evaluate_into(out, *value, pass, rows_where(pass, rows, [&](Row row) { return truth[row]; }));
      rows = rows_where(pass, rows, [&](Row row) { return !truth[row]; });
    }
    evaluate_into(out, *otherwise_, pass, rows);
    return Values<T>::by_row(out);
  }

 private:
  std::vector<std::pair<NodePtr<bool>, NodePtr<T>>> choices_;
  NodePtr<T> otherwise_;
};

// Evaluates its operand in a pass of its own, and gives null to the rows that this would reject.
template <typename T>
class Try final : public Node<T> {
 public:
  explicit Try(Operands operands) : tried_(as<T>(operands[0])) {}

  Values<T> evaluate(Evaluation& pass, Rows rows) const override {
    Evaluation trial(pass.batch);
    const Values<T> values = tried_->evaluate(trial, rows);
    if (trial.verdicts() == nullptr) return values;
    T nothing{};
    if constexpr (std::is_same_v<T, Field>) nothing.kind = FieldKind::null;
    T* out = pass.scratch<T>();
    for (const Row row : rows)
      out[row] = trial.verdicts()[row].reason == Reason::none ? values[row] : nothing;
    return Values<T>::by_row(out);
  }

 private:
  NodePtr<T> tried_;
};

class Recode final : public Node<Field> {
 public:
  explicit Recode(Operands operands) : texts_(as_text(operands[0])) {
    for (Operands pairs = operands.subspan(1); !pairs.empty(); pairs = pairs.subspan(2)) {
      if (!pairs[0].literal)
        throw Mistake(pairs[0].at, "the old text must be a constant; case() takes conditions");
      const Bytes old(*pairs[0].literal);
      const size_t index = new_texts_.size();
      old_texts_.find_or_add({old.view(), hash_of(old.view())},
                             {reinterpret_cast<const char*>(&index), sizeof index});
      if (old_texts_.size() == index)
        throw Mistake(pairs[0].at, "{} is recoded twice", in_quotes(old.view()));
      new_texts_.push_back(as_text(pairs[1]));
    }
  }

  Values<Field> evaluate(Evaluation& pass, Rows rows) const override {
    const Values<Field> texts = texts_->evaluate(pass, rows);
    auto* out = pass.scratch<Field>();
    for (const Row& row : rows) {
      const std::string_view text = texts[row].text();
      const KeyTable::Handle old = old_texts_.find({text, hash_of(text)});
      out[row] =
          old == KeyTable::absent
              ? texts[row]
              : new_texts_[load<size_t>(old_texts_.value(old))]->evaluate(pass, {&row, 1})[row];
    }
    return Values<Field>::by_row(out);
  }

 private:
  NodePtr<Field> texts_;
  KeyTable old_texts_;  // each value is an index into new_texts_
  std::vector<NodePtr<Field>> new_texts_;
};

// Returns the type that all the choices have, null and "" aside. A mixture is a field.
ValueType common_type(auto&& choices) {
  ValueType common = ValueType::null;
  for (const Term& choice : choices) {
    if (choice.literal == "") continue;
    const bool agrees = common == ValueType::null || common == choice.type;
    common = agrees ? choice.type : ValueType::field;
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

Term make_case(Operands operands) {
  if (operands.size() % 2 == 0)
    throw Mistake(operands.back().at,
                  "case needs a last value for the other rows, which may be null");
  const auto is_value = [&](const Term& term) {
    const bool follows_condition = (&term - operands.data()) % 2 == 1;
    return follows_condition || &term == &operands.back();
  };
  auto values = operands | std::views::filter(is_value);
  if (std::ranges::all_of(values, [](const Term& term) { return term.type == ValueType::boolean; }))
    return term_of(std::make_unique<Case<bool>>(operands));
  return choose<Case>(common_type(values), operands);
}

Term make_try(Operands operands) {
  return operands[0].type == ValueType::boolean ? term_of(std::make_unique<Try<bool>>(operands))
                                                : choose<Try>(operands[0].type, operands);
}

Term make_recode(Operands operands) {
  if (operands.size() % 2 == 0)
    throw Mistake(operands.back().at,
                  "this old text has no new one; any other text stays as it is");
  for (size_t i = 2; i < operands.size(); i += 2) {
    if (!operands[i].literal)
      throw Mistake(operands[i].at, "the new text must be a constant; case() takes any value");
  }
  return {ValueType::field, std::make_unique<const Recode>(operands)};
}

Term make_coalesce(Operands operands) {
  for (Term& operand : operands.first(operands.size() - 1)) audit_codes(operand);
  return choose<Coalesce>(common_type(operands), operands);
}

Term make_is_null(Operands operands) {
  if (operands[0].type == ValueType::number) return test_for_null<Number>(operands[0]);
  if (operands[0].type == ValueType::time) return test_for_null<Time>(operands[0]);
  audit_codes(operands[0]);
  return test_for_null<Field>(operands[0]);
}

}  // namespace

const std::vector<Function> logic_functions{
    {"and", "", 2, 2, first_that_is<false>},
    {"or", "", 2, 2, first_that_is<true>},
    {"not", "", 1, 1, make_not},
    {"coalesce", "value, value, ...", 1, many, make_coalesce},
    {"case", "condition, value, ..., else", 3, many, make_case},
    {"if", "condition, then, else", 3, 3, make_case},
    {"recode", "text, old, new, ...", 3, many, make_recode},
    {"try", "value", 1, 1, make_try},
    {"is_null", "value", 1, 1, make_is_null},
};

}  // namespace mrclean::expr
