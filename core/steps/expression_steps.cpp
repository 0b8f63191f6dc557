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

// Stores the new text of the column `replaced`. A key that the record lacks stays missing if the
// expression passes it on as it is.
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

// Returns the slot of the column `name`, if the term reads it and may give its field as it is.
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

// The slot of `target` is no_slot unless a list of columns named it.
std::unique_ptr<Step> set_column(const Column& target, expr::Term& term, Schema& schema) {
  const Slot replaced = handed_on_by(term, target.name, schema);
  const ValueType kind = column_type(term.type);
  const Slot slot =
      target.slot == no_slot ? schema.set(target.name, kind) : schema.replace(target, kind);
  schema.added_bytes(slot) = term.added_bytes;
  if (term.source_type) schema.inherit(slot, *term.source_type);
  return replaced == no_slot ? store_term(term, slot) : store_in_place(term, slot, replaced);
}

bool has_placeholder(std::string_view argument, size_t from) {
  expr::TokenReader tokens(argument, from);
  while (tokens.peek().kind != expr::Token::Kind::end) {
    if (tokens.take().is(expr::placeholder)) return true;
  }
  return false;
}

// Makes the step of "LIST=EXPR". All its expressions see the row as it was before the step.
std::unique_ptr<Step> set_each(std::string_view argument, size_t equals, Schema& schema) {
  const std::vector<ListedColumn> targets =
      schema.without_repeats(schema.find_items(argument, split_list(argument.substr(0, equals))));
  schema.refuse_late_keys_under_all();
  std::vector<expr::Term> terms;
  for (const ListedColumn& target : targets) {
    expr::Parser parser(argument, equals + 1, schema, target.column.slot);
    terms.push_back(parser.expression());
    parser.expect_end();
  }
  std::vector<std::unique_ptr<Step>> steps;
  for (size_t i = 0; i < targets.size(); ++i)
    steps.push_back(set_column(targets[i].column, terms[i], schema));
  return in_turn(std::move(steps));
}

// Whether the '=' at that offset belongs to ==, <=, >= or !=.
bool is_comparison(std::string_view argument, size_t equals) {
  return argument.substr(equals).starts_with("==") ||
         (equals > 0 && std::string_view("<>!").find(argument[equals - 1]) != argument.npos);
}

}  // namespace

std::unique_ptr<Step> in_turn(std::vector<std::unique_ptr<Step>> steps) {
  if (steps.size() == 1) return std::move(steps.front());
  return make_step([steps = std::move(steps)](Batch& batch) {
    for (const auto& step : steps) step->apply(batch);
  });
}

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
  if (equals == argument.npos || name.empty() || is_comparison(argument, equals))
    throw expr::Mistake(0, "the column to set is missing; write name=EXPRESSION");
  const bool is_list = !schema.is_one_name(argument.substr(0, equals));
  if (has_placeholder(argument, equals + 1) && (is_list || !schema.has(expr::placeholder)))
    return set_each(argument, equals, schema);
  if (is_list) {
    throw expr::Mistake(equals + 1,
                        "to set a list of columns, write _ for each, as in trim(_); for one column "
                        "of this name, put it in `backquotes`");
  }
  expr::Term term = parse_to_end(argument, equals + 1, schema);
  return set_column({name, no_slot}, term, schema);
} catch (const expr::Mistake& mistake) {
  throw mistake.shown_in(argument);
}

}  // namespace mrclean
