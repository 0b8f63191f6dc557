#include <algorithm>
#include <array>

#include "core/data/names.h"
#include "core/expr/mistake.h"
#include "core/expr/parser.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

// Evaluates a node, and then has `finish` deal with the values and discard the rejected rows.
template <typename T, typename Finish>
std::unique_ptr<Step> step_of(expr::NodePtr<T> node, Finish finish) {
  return make_step([node = std::move(node), finish](Batch& batch) {
    expr::Evaluation pass(batch);
    finish(pass, node->evaluate(pass, batch.rows()));
  });
}

template <typename T>
std::unique_ptr<Step> store_values(expr::Term& term, Slot slot) {
  return step_of(expr::as<T>(term), [slot](expr::Evaluation& pass, expr::Values<T> values) {
    pass.batch.set_values(slot, values.each(pass));
    pass.discard_rejected();
  });
}

// A key that the record lacks stays missing where the expression hands that on.
std::unique_ptr<Step> store_in_place(expr::Term& term, Slot slot, Slot replaced) {
  const auto store = [slot, replaced](expr::Evaluation& pass, expr::Values<Field> values) {
    Field* column = pass.batch.column(slot);
    for (const Row row : pass.batch.rows()) {
      column[row] = values[row];
      if (column[row].kind == FieldKind::absent &&
          pass.batch.text(replaced)[row].kind != FieldKind::absent)
        column[row].kind = FieldKind::null;
    }
    pass.discard_rejected();
  };
  return step_of(as_text(term), store);
}

// The slot of the column `name`, if the term reads it and may give its field as it is.
Slot handed_on_by(const expr::Term& term, std::string_view name, const Schema& schema) {
  if (term.type != ValueType::field) return no_slot;
  const auto is_named = [&](Slot slot) {
    return loose_name(schema.name_of(slot)) == loose_name(name);
  };
  const auto own = std::ranges::find_if(term.sources, is_named);
  return own == term.sources.end() ? no_slot : *own;
}

expr::Term parse_to_end(std::string_view argument, size_t from, Schema& schema) {
  expr::Parser parser(argument, from, schema);
  expr::Term term = parser.expression();
  parser.expect_end();
  return term;
}

}  // namespace

std::unique_ptr<Step> store_term(expr::Term& term, Slot slot) {
  if (term.type == ValueType::number) return store_values<Number>(term, slot);
  if (term.type == ValueType::time) return store_values<Time>(term, slot);
  const auto store = [slot](expr::Evaluation& pass, expr::Values<Field> values) {
    Field* column = pass.batch.column(slot);
    for (const Row row : pass.batch.rows()) {
      column[row] = values[row];
      if (column[row].kind == FieldKind::absent) column[row].kind = FieldKind::null;
    }
    pass.discard_rejected();
  };
  return step_of(as_text(term), store);
}

std::unique_ptr<Step> check_number(expr::Term& term) {
  return step_of(as_number(term),
                 [](expr::Evaluation& pass, auto /*numbers*/) { pass.discard_rejected(); });
}

std::unique_ptr<Step> make_where(std::string_view argument, Schema& schema) try {
  expr::Term term = parse_to_end(argument, 0, schema);
  return step_of(as_condition(term), [](expr::Evaluation& pass, expr::Values<bool> holds) {
    static constexpr std::array<Verdict, 2> by_truth = {Verdict{Reason::filter}, Verdict{}};
    pass.sift([holds](Row row) { return by_truth[holds[row]]; });
  });
} catch (const expr::Mistake& mistake) {
  throw mistake.shown_in(argument);
}

std::unique_ptr<Step> make_set(std::string_view argument, Schema& schema) try {
  const size_t equals = find_outside_backquotes(argument, '=');
  const std::string name = plain_name(argument.substr(0, equals));
  if (equals == std::string_view::npos || name.empty() ||
      argument.substr(equals).starts_with("==") ||
      std::string_view("<>!").find(argument[equals - 1]) != std::string_view::npos) {
    throw expr::Mistake(0, "the column to set is missing; write name=EXPRESSION");
  }
  expr::Term term = parse_to_end(argument, equals + 1, schema);
  const Slot replaced = handed_on_by(term, name, schema);
  const Slot slot = schema.set(name, column_type(term.type));
  schema.added_bytes(slot) = term.added_bytes;
  if (term.source_type) schema.inherit(slot, *term.source_type);
  return replaced == no_slot ? store_term(term, slot) : store_in_place(term, slot, replaced);
} catch (const expr::Mistake& mistake) {
  throw mistake.shown_in(argument);
}

}  // namespace mrclean
