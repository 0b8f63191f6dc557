#include <algorithm>
#include <array>
#include <compare>

#include "core/data/key_table.h"
#include "core/expr/functions.h"

namespace mrclean::expr {
namespace {

// The outcomes that a comparison holds for, as bits.
enum Outcomes : unsigned { less = 1, equal = 2, greater = 4 };

// `side` is 0 for less, 1 for equal and 2 for greater.
bool holds(unsigned outcomes, unsigned side) { return (outcomes >> side & 1) != 0; }

bool holds(unsigned outcomes, std::strong_ordering order) {
  return holds(outcomes, std::is_gteq(order) + std::is_gt(order));
}

bool any_is(ValueType type, Operands operands) {
  return std::ranges::find(operands, type, &Term::type) != operands.end();
}

void refuse_null(Operands operands) {
  for (const Term& term : operands) {
    if (term.type != ValueType::null) continue;
    throw Mistake(term.at, "nothing compares with null; write is_null(x) or not is_null(x)");
  }
}

// The operands are times if one is a computed time. They are also if one is a text constant that is
// a whole date, unless another operand is plainly no time.
bool are_times(Operands operands) {
  const auto may_be_time = [](const Term& term) {
    return term.literal ? term.type == ValueType::null || is_date_constant(term)
                        : term.type <= ValueType::text;
  };
  return any_is(ValueType::time, operands) || (std::ranges::any_of(operands, is_date_constant) &&
                                               std::ranges::all_of(operands, may_be_time));
}

// Returns the type as which == and `in` compare their operands.
ValueType equality_type(Operands operands) {
  refuse_null(operands);
  // A computed null is an empty field, so x == "" finds it.
  const bool seeks_empty =
      operands.size() == 2 && (operands[0].literal == "" || operands[1].literal == "");
  if (seeks_empty) return ValueType::text;
  if (are_times(operands)) return ValueType::time;
  return any_is(ValueType::number, operands) ? ValueType::number : ValueType::text;
}

template <typename T>
Term compare_values(unsigned outcomes, Operands operands) {
  NodePtr<T> left = as<T>(operands[0]);
  const auto compare = [outcomes](RowContext, const T& a, const T& b) {
    return !a.null && !b.null && holds(outcomes, a.value <=> b.value);
  };
  return term_of(per_row(compare, std::move(left), as<T>(operands[1])));
}

Term compare_numbers(unsigned outcomes, Operands operands) {
  const std::optional<Decimal> right = number_constant(operands[1]);
  if (!right) return compare_values<Number>(outcomes, operands);
  const auto compare = [outcomes, threshold = Threshold(*right)](RowContext, const Number& a) {
    return !a.null && holds(outcomes, threshold.side_of(a.value));
  };
  return term_of(per_row(compare, as_number(operands[0])));
}

template <unsigned outcomes>
Term equality(Operands operands) {
  const ValueType type = equality_type(operands);
  if (type == ValueType::time) return compare_values<Time>(outcomes, operands);
  if (type == ValueType::number) return compare_numbers(outcomes, operands);
  const auto compare = [wanted = outcomes == equal](RowContext, const Field& a, const Field& b) {
    return equal_padded(a.text(), b.text()) == wanted;
  };
  return term_of(per_row(compare, as_text(operands[0]), as_text(operands[1])));
}

template <unsigned outcomes>
Term ordering(Operands operands) {
  refuse_null(operands);
  if (are_ordered_as_times(operands)) return compare_values<Time>(outcomes, operands);
  if (any_is(ValueType::number, operands) || !any_is(ValueType::text, operands))
    return compare_numbers(outcomes, operands);
  // A constant is meant as it is written, even if it is a word for null.
  const auto type_of = [](const Term& term) {
    return term.literal ? std::nullopt : std::optional(term.text_type());
  };
  const auto compare = [a_type = type_of(operands[0]), b_type = type_of(operands[1])](
                           RowContext, const Field& a, const Field& b) {
    return !(a_type && a_type->is_null(a)) && !(b_type && b_type->is_null(b)) &&
           holds(outcomes, a.text() <=> b.text());
  };
  return term_of(per_row(compare, as_text(operands[0]), as_text(operands[1])));
}

bool are_equal(const Field& a, const Field& b) { return equal_padded(a.text(), b.text()); }

template <typename T>
bool are_equal(const Nullable<T>& a, const Nullable<T>& b) {
  return !a.null && !b.null && a.value == b.value;
}

// Evaluates `in` for a list that is not all constants.
template <typename T>
class AnyEqual final : public Node<bool> {
 public:
  explicit AnyEqual(Operands operands) : sought_(as<T>(operands[0])) {
    for (Term& member : operands.subspan(1)) members_.push_back(as<T>(member));
  }

  Values<bool> evaluate(Evaluation& pass, Rows rows) const override {
    const Values<T> sought = sought_->evaluate(pass, rows);
    bool* found = pass.scratch<bool>();
    for (const Row row : rows) found[row] = false;
    for (const NodePtr<T>& member : members_) {
      const Values<T> values = member->evaluate(pass, rows);
      for (const Row row : rows) found[row] |= are_equal(sought[row], values[row]);
    }
    return Values<bool>::by_row(found);
  }

 private:
  NodePtr<T> sought_;
  std::vector<NodePtr<T>> members_;
};

NodePtr<bool> in_numbers(NodePtr<Number> sought, Operands members) {
  std::vector<Decimal> numbers;
  for (const Term& member : members) {
    if (const auto number = number_constant(member)) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  auto search = [sorted = std::move(numbers)](RowContext, const Number& number) {
    return !number.null && std::ranges::binary_search(sorted, number.value);
  };
  return per_row(std::move(search), std::move(sought));
}

// Codes of one byte need neither a hash nor a branch.
NodePtr<bool> in_bytes(NodePtr<Field> sought, Operands members) {
  std::array<bool, 256> is_member{};
  for (const Term& member : members) is_member[static_cast<uint8_t>(member.literal->at(0))] = true;
  const auto search = [is_member](RowContext, const Field& field) -> bool {
    return (field.size == 1) & is_member[static_cast<uint8_t>(*field.data)];
  };
  return per_row(search, std::move(sought));
}

NodePtr<bool> in_texts(NodePtr<Field> sought, Operands members) {
  if (std::ranges::all_of(members, [](const Term& term) { return term.literal->size() == 1; })) {
    return in_bytes(std::move(sought), members);
  }
  KeyTable texts;
  for (const Term& member : members) {
    const Bytes text(*member.literal);
    texts.find_or_add({text.view(), hash_of(text.view())}, {});
  }
  auto search = [table = std::move(texts)](RowContext, const Field& field) {
    return table.find({field.text(), hash_of(field.text())}) != KeyTable::absent;
  };
  return per_row(std::move(search), std::move(sought));
}

Term make_in(Operands operands) {
  const Operands members = operands.subspan(1);
  const bool constants =
      std::ranges::all_of(members, [](const Term& term) { return term.literal.has_value(); });
  const ValueType type = equality_type(operands);
  if (type == ValueType::time) return term_of(std::make_unique<AnyEqual<Time>>(operands));
  if (type == ValueType::number) {
    return term_of(constants ? in_numbers(as_number(operands[0]), members)
                             : std::make_unique<AnyEqual<Number>>(operands));
  }
  return term_of(constants ? in_texts(as_text(operands[0]), members)
                           : std::make_unique<AnyEqual<Field>>(operands));
}

// The operands form a balanced tree, so that a long list does not nest deeply.
template <typename T, typename Better>
NodePtr<T> best_of(Operands operands) {
  if (operands.size() == 1) return as<T>(operands[0]);
  const auto better = [](RowContext, const T& a, const T& b) {
    const bool is_b_better = a.null || (!b.null && Better()(b.value, a.value));
    return is_b_better ? b : a;
  };
  NodePtr<T> first = best_of<T, Better>(operands.first(operands.size() / 2));
  return per_row(better, std::move(first),
                 best_of<T, Better>(operands.subspan(operands.size() / 2)));
}

template <typename Better>
Term make_best(Operands operands) {
  return are_ordered_as_times(operands) ? term_of(best_of<Time, Better>(operands))
                                        : term_of(best_of<Number, Better>(operands));
}

}  // namespace

bool are_ordered_as_times(Operands operands) {
  const auto is_column = [](const Term& term) {
    return term.type == ValueType::field || term.type == ValueType::null;
  };
  return are_times(operands) || (std::ranges::any_of(operands, &Term::holds_times) &&
                                 std::ranges::all_of(operands, is_column));
}

const std::vector<Function> comparisons{
    {"==", "", 2, 2, equality<equal>},
    {"!=", "", 2, 2, equality<less | greater>},
    {"<", "", 2, 2, ordering<less>},
    {"<=", "", 2, 2, ordering<less | equal>},
    {">", "", 2, 2, ordering<greater>},
    {">=", "", 2, 2, ordering<greater | equal>},
    {"in", "", 2, many, make_in},
    {"greatest", "value, value, ...", 1, many, make_best<std::greater<>>},
    {"least", "value, value, ...", 1, many, make_best<std::less<>>},
};

}  // namespace mrclean::expr
