#include "core/steps/expression_steps.h"

#include "core/data/names.h"
#include "core/expr/mistake.h"
#include "core/expr/parser.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

// Evaluates a node, and then has `finish` deal with the values and discard the rejected rows.
template <typename T, typename Finish>
class ExpressionStep final : public Step {
 public:
  ExpressionStep(expr::NodePtr<T> node, Dialect dialect, Finish finish)
      : node_(std::move(node)), dialect_(std::move(dialect)), finish_(finish) {}

  void apply(Batch& batch) const override {
    expr::Evaluation pass(batch, dialect_);
    finish_(pass, node_->evaluate(pass, batch.rows()));
  }

 private:
  expr::NodePtr<T> node_;
  Dialect dialect_;
  Finish finish_;
};

template <typename T, typename Finish>
std::unique_ptr<Step> step_of(expr::NodePtr<T> node, const Dialect& dialect, Finish finish) {
  return std::make_unique<ExpressionStep<T, Finish>>(std::move(node), dialect, finish);
}

expr::Term parse_to_end(std::string_view argument, size_t from, Schema& schema) {
  expr::Parser parser(argument, from, schema);
  expr::Term term = parser.expression();
  parser.expect_end();
  return term;
}

std::unique_ptr<Step> make_filter(Reason otherwise, std::string_view argument, Schema& schema,
                                  const Dialect& dialect) try {
  expr::Term term = parse_to_end(argument, 0, schema);
  // A failed check is a column's fault if it reads no other.
  const bool one_source =
      !term.sources.empty() &&
      std::ranges::count(term.sources, term.sources[0]) == std::ssize(term.sources);
  const Verdict failed = {otherwise,
                          one_source && is_rejection(otherwise) ? term.sources[0] : no_slot};
  const auto sift = [failed](expr::Evaluation& pass, expr::Values<bool> holds) {
    const std::array<Verdict, 2> by_truth = {failed, Verdict{}};
    pass.sift([&by_truth, holds](Row row) { return by_truth[holds[row]]; });
  };
  return step_of(as_condition(term), dialect, sift);
} catch (const expr::Mistake& mistake) {
  throw mistake.shown_in(argument);
}

}  // namespace

std::unique_ptr<Step> store_term(expr::Term& term, Slot slot, const Dialect& dialect) {
  const auto store = [slot](expr::Evaluation& pass, expr::Values<Field> values) {
    Field* column = pass.batch.column(slot);
    for (const Row row : pass.batch.rows()) {
      column[row] = values[row];
      if (column[row].kind == FieldKind::absent) column[row].kind = FieldKind::null;
    }
    pass.discard_rejected();
  };
  share_numbers(term, slot);
  return step_of(as_text(term), dialect, store);
}

std::unique_ptr<Step> check_number(expr::Term& term, const Dialect& dialect) {
  return step_of(as_number(term), dialect,
                 [](expr::Evaluation& pass, auto /*numbers*/) { pass.discard_rejected(); });
}

std::unique_ptr<Step> make_where(std::string_view argument, Schema& schema,
                                 const Dialect& dialect) {
  return make_filter(Reason::filter, argument, schema, dialect);
}

std::unique_ptr<Step> make_check(std::string_view argument, Schema& schema,
                                 const Dialect& dialect) {
  return make_filter(Reason::check, argument, schema, dialect);
}

std::unique_ptr<Step> make_set(std::string_view argument, Schema& schema,
                               const Dialect& dialect) try {
  const size_t equals = find_outside_backquotes(argument, '=');
  const std::string name = plain_name(argument.substr(0, equals));
  if (equals == std::string_view::npos || name.empty() ||
      argument.substr(equals).starts_with("==") ||
      std::string_view("<>!").find(argument[equals - 1]) != std::string_view::npos) {
    throw expr::Mistake(0, "the column to set is missing; write name=EXPRESSION");
  }
  expr::Term term = parse_to_end(argument, equals + 1, schema);
  // Once it is a column, a piece of text may be taken for a number like any other field.
  const ValueType type = term.type == ValueType::text ? ValueType::field : term.type;
  return store_term(term, schema.set(name, type), dialect);
} catch (const expr::Mistake& mistake) {
  throw mistake.shown_in(argument);
}

}  // namespace mrclean
