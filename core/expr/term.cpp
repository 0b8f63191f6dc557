#include "core/expr/term.h"

#include <array>
#include <cassert>

#include "core/expr/mistake.h"
#include "core/expr/reader.h"

namespace mrclean::expr {
namespace {

class ColumnNode final : public Node<Field> {
 public:
  explicit ColumnNode(Slot slot) : slot_(slot) {}
  Values<Field> evaluate(Evaluation& pass, Rows /*rows*/) const override {
    return Values<Field>::by_row(pass.batch.text(slot_));
  }

 private:
  Slot slot_;
};

class LiteralNode final : public Node<Field> {
 public:
  LiteralNode(std::string_view text, FieldKind kind) : text_(text), field_(text_.view(), kind) {}
  Values<Field> evaluate(Evaluation& /*pass*/, Rows /*rows*/) const override {
    return Values<Field>::all(field_);
  }

 private:
  Bytes text_;
  Field field_;
};

template <typename T>
bool gives(const Term& term) {
  return std::holds_alternative<NodePtr<T>>(term.node);
}

template <typename T>
NodePtr<T> take(Term& term) {
  auto& node = std::get<NodePtr<T>>(term.node);
  assert(node != nullptr);  // it can be taken only once
  return std::move(node);
}

template <typename T>
Field text_of_value(RowContext context, const T& value) {
  return to_field(value, context.arena());
}

Field text_of_truth(RowContext /*context*/, bool truth) {
  static constexpr std::array<char, padding> no = {"false"};
  static constexpr std::array<char, padding> yes = {"true"};
  return Field(truth ? yes.data() : no.data(), FieldKind::literal);
}

// Turns text into numbers or times.
template <typename T>
class ReadNode final : public Node<T> {
 public:
  explicit ReadNode(Term& term, std::vector<TimeReader> patterns = {})
      : reader_(term, /*is_whole=*/true, std::move(patterns)), texts_(as_text(term)) {}

  Values<T> evaluate(Evaluation& pass, Rows rows) const override {
    if (const T* known = reader_.known(pass)) return Values<T>::by_row(known);
    const Field* texts = texts_->evaluate(pass, rows).each(pass);
    return Values<T>::by_row(reader_.read(pass, texts, rows));
  }

 private:
  Reader<T> reader_;
  NodePtr<Field> texts_;
};

// Passes its texts on, and counts each NA among them.
class CodeCountNode final : public Node<Field> {
 public:
  CodeCountNode(CodeColumn codes, NodePtr<Field> texts)
      : codes_(std::move(codes)), texts_(std::move(texts)) {}

  Values<Field> evaluate(Evaluation& pass, Rows rows) const override {
    const Values<Field> texts = texts_->evaluate(pass, rows);
    codes_.count(texts.each(pass), rows, pass.batch);
    return texts;
  }

 private:
  CodeColumn codes_;
  NodePtr<Field> texts_;
};

FieldKind kind_of_literal(ValueType type) {
  switch (type) {
    case ValueType::text: return FieldKind::text;
    case ValueType::null: return FieldKind::null;
    case ValueType::number: return FieldKind::computed;
    default: return FieldKind::literal;
  }
}

TimeSpelling spelling_of(const Term& term) { return term.text_type().dialect().time_spelling(); }

// Reads a constant as a time. No count of readings can show later that it was misread, so one that
// could mean two times is refused.
bool parse_constant(const Term& term, const std::string& text, CivilTime& time, Fit& fit) {
  if (!parse_time(text, spelling_of(term), time, fit)) return false;
  if (time.doubt == Doubt::century) {
    throw Mistake(term.at, "{} could be of either century; write it like \"2017-07-31\"",
                  in_quotes(text));
  }
  if (fit == Fit::both && term.schema->has_day_first_column()) {
    throw Mistake(term.at, "{} could have its day or its month first; write it like \"2017-07-31\"",
                  in_quotes(text));
  }
  return true;
}

// A year or a month stands for its first moment.
Time time_constant(const Term& term) {
  Time time;
  if (term.literal->empty()) return time;
  for (const char* rest : {"", "-01", "-01-01"}) {
    Fit unused{};
    time.null = !parse_constant(term, *term.literal + rest, time.value, unused);
    if (!time.null) return time;
  }
  throw Mistake(term.at, "{} is not a time; write it like \"2017-07-01\" or \"2017-07-01 08:30\"",
                in_quotes(*term.literal));
}

}  // namespace

Term column_term(Slot slot, Schema& schema) {
  return {.type = schema.type_of(slot).kind(),
          .node = std::make_unique<const ColumnNode>(slot),
          .slot = slot,
          .added_bytes = schema.added_bytes(slot),
          .sources = {slot},
          .source_type = schema.type_of(slot)};
}

Term literal_term(ValueType type, const std::string& text) {
  return {.type = type,
          .node = std::make_unique<const LiteralNode>(text, kind_of_literal(type)),
          .literal = text,
          .added_bytes = text.size()};
}

Term number_term(const Decimal& number) {
  std::array<char, Decimal::longest_text> text;
  return literal_term(ValueType::number, {text.data(), write_decimal(text.data(), number)});
}

NodePtr<Field> as_text(Term& term) {
  if (gives<Number>(term)) return per_row<text_of_value<Number>>(take<Number>(term));
  if (gives<Time>(term)) return per_row<text_of_value<Time>>(take<Time>(term));
  if (gives<bool>(term)) return per_row<text_of_truth>(take<bool>(term));
  return take<Field>(term);
}

NodePtr<Number> as_number(Term& term) {
  if (gives<Number>(term)) return take<Number>(term);
  if (term.type == ValueType::time) {
    throw Mistake(term.at,
                  "this is a time, not a number; add_time and time_between reckon with times");
  }
  if (term.type == ValueType::boolean) {
    throw Mistake(term.at, "this is a condition, not a number; if(condition, 1, 0) gives one");
  }
  if (term.literal) {
    const std::optional<Decimal> value = number_constant(term);
    return constant(value ? Number{*value, false} : Number{});
  }
  return std::make_unique<ReadNode<Number>>(term);
}

NodePtr<Time> as_time(Term& term) {
  if (gives<Time>(term)) return take<Time>(term);
  if (term.type == ValueType::number) {
    throw Mistake(term.at,
                  "this is a number, not a time; put a date in quotes, read Unix seconds with "
                  "time(x, \"%s\"), or a spreadsheet's serial day with excel_time(x)");
  }
  if (term.type == ValueType::boolean) throw Mistake(term.at, "this is a condition, not a time");
  if (term.literal) return constant(time_constant(term));
  return std::make_unique<ReadNode<Time>>(term);
}

NodePtr<Time> as_time(Term& term, std::vector<TimeReader> readers) {
  return std::make_unique<ReadNode<Time>>(term, std::move(readers));
}

NodePtr<bool> as_condition(Term& term) {
  if (gives<bool>(term)) return take<bool>(term);
  if (term.type != ValueType::boolean) {
    throw Mistake(term.at, "this is a value, not a condition; compare it, as in {}",
                  term.type == ValueType::field ? "x > 0 or x == true" : "x > 0 or x != \"\"");
  }
  return per_row([](RowContext, const Field& field) { return field.text() == "true"; },
                 take<Field>(term));
}

bool audit_codes(Term& term) {
  if (!term.source_type || term.sources.empty() || term.schema->is_dialect_changed()) return false;
  Schema& schema = *term.schema;
  std::optional<CodeColumn> codes =
      schema.audit().audit_codes(schema.name_of(term.sources.front()), *term.source_type);
  if (codes) term.node = std::make_unique<const CodeCountNode>(std::move(*codes), as_text(term));
  return codes.has_value();
}

const std::string& text_constant(const Term& term, std::string_view what) {
  if (!term.literal || term.type != ValueType::text) {
    throw Mistake(term.at, "{} must be text in \"quotes\"", what);
  }
  return *term.literal;
}

bool is_date_constant(const Term& term) {
  if (!term.literal || term.type != ValueType::text) return false;
  CivilTime time;
  Fit fit{};
  if (parse_constant(term, *term.literal, time, fit)) return true;
  if (fit != Fit::only_other) return false;
  throw Mistake(
      term.at, "{} has its day and month the other way round; write it like \"2017-07-31\"{}",
      in_quotes(*term.literal), spelling_of(term).is_day_first ? "" : ", or give --day-first");
}

std::optional<Decimal> number_constant(const Term& term) {
  if (!term.literal || term.literal->empty()) return std::nullopt;
  Decimal number;
  if (parse_decimal(*term.literal, '.', number) != NumberStatus::ok) {
    throw Mistake(term.at, "{} is not a number, and one is needed here", in_quotes(*term.literal));
  }
  return number;
}

}  // namespace mrclean::expr
