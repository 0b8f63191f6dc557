#include "core/expr/term.h"

#include <array>

#include "core/base/text.h"
#include "core/expr/mistake.h"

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

// A column's numbers or times. The batch keeps them once they are known for all its rows.
template <typename T>
class ColumnValues final : public Node<T> {
 public:
  ColumnValues(Slot slot, NodePtr<T> from_text) : slot_(slot), from_text_(std::move(from_text)) {}

  Values<T> evaluate(Evaluation& pass, Rows rows) const override {
    if (const T* known = pass.batch.values<T>(slot_)) return Values<T>::by_row(known);
    const Values<T> values = from_text_->evaluate(pass, rows);
    if (rows.size() == pass.batch.rows().size()) pass.batch.keep_values(slot_, values.each(pass));
    return values;
  }

 private:
  Slot slot_;
  NodePtr<T> from_text_;
};

template <typename T>
NodePtr<T> shared_if_column(const Term& term, NodePtr<T> from_text) {
  if (term.slot == no_slot) return from_text;
  return std::make_unique<ColumnValues<T>>(term.slot, std::move(from_text));
}

template <typename T>
bool gives(const Term& term) {
  return std::holds_alternative<NodePtr<T>>(term.node);
}

template <typename T>
NodePtr<T> take(Term& term) {
  return std::move(std::get<NodePtr<T>>(term.node));
}

// The column whose field holds `text`. If the text was computed, the first that it came from.
Slot source_of(RowContext context, const Field& text, std::span<const Slot> sources) {
  for (const Slot slot : sources) {
    if (context.pass.batch.type(slot) != ValueType::field) continue;
    const Field& field = context.pass.batch.column(slot)[context.row];
    if (std::less_equal()(field.data, text.data) &&
        std::less()(text.data, field.data + field.size)) {
      return slot;
    }
  }
  return sources.empty() ? no_slot : sources.front();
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

// Reads a column of texts at once.
template <typename T>
class Read final : public Node<T> {
 public:
  explicit Read(Term& term)
      : texts_(take<Field>(term)), type_(term.text_type()), sources_(term.sources) {}

  Values<T> evaluate(Evaluation& pass, Rows rows) const override {
    T* values = pass.scratch<T>();
    read(pass, texts_->evaluate(pass, rows).each(pass), rows, values);
    return Values<T>::by_row(values);
  }

 private:
  void read(Evaluation& pass, const Field* texts, Rows rows, Number* numbers) const {
    type_.read_numbers(texts, rows, numbers, [&](Row row, NumberStatus status) {
      pass.reject(row, {reason_for(status), source_of({pass, row}, texts[row], sources_)});
    });
  }

  void read(Evaluation& pass, const Field* texts, Rows rows, Time* times) const {
    DateOrder* orders = pass.scratch<DateOrder>();
    parse_times(texts, rows, times, orders, TimeOfDay::optional);
    for (const Row row : rows) {
      const Slot source = source_of({pass, row}, texts[row], sources_);
      if (times[row].null && !type_.is_null(texts[row]))
        pass.reject(row, {Reason::bad_time, source});
      times[row].null |= type_.is_null(texts[row]);
      if (orders[row] == DateOrder::plain) continue;
      pass.batch.tally().events[event_of(orders[row])].note(pass.batch.origin(row),
                                                            texts[row].text(), source);
    }
  }

  NodePtr<Field> texts_;
  Type type_;
  Slots sources_;
};

// A year or a month stands for its first moment.
Time time_constant(const Term& term) {
  Time time;
  if (term.literal->empty()) return time;
  DateOrder order = DateOrder::plain;
  for (const char* rest : {"", "-01", "-01-01"}) {
    time.null = !general::parse_time(*term.literal + rest, time.value, order, TimeOfDay::optional);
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
          .sources = {slot}};
}

Term literal_term(ValueType type, const std::string& text) {
  const FieldKind kind = type == ValueType::text     ? FieldKind::text
                         : type == ValueType::null   ? FieldKind::null
                         : type == ValueType::number ? FieldKind::computed
                                                     : FieldKind::literal;
  return {type, std::make_unique<const LiteralNode>(text, kind), text};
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
    throw Mistake(term.at, "this is a time, not a number; format_time(t, \"%s\") gives seconds");
  }
  if (term.type == ValueType::boolean) {
    throw Mistake(term.at, "this is a condition, not a number; if(condition, 1, 0) gives one");
  }
  if (term.literal) {
    const std::optional<Decimal> value = number_constant(term);
    return constant(value ? Number{*value, false} : Number{});
  }
  return shared_if_column<Number>(term, std::make_unique<Read<Number>>(term));
}

NodePtr<Time> as_time(Term& term) {
  if (gives<Time>(term)) return take<Time>(term);
  if (term.type == ValueType::number) {
    throw Mistake(term.at,
                  "this is a number, not a time; put a date in quotes, or read Unix seconds "
                  "with time(x, \"%s\")");
  }
  if (term.type == ValueType::boolean) throw Mistake(term.at, "this is a condition, not a time");
  if (term.literal) return constant(time_constant(term));
  return shared_if_column<Time>(term, std::make_unique<Read<Time>>(term));
}

NodePtr<Time> as_time(Term& term, TimeReader reader) {
  auto read = [pattern = std::move(reader), type = term.text_type(), sources = term.sources](
                  RowContext context, const Field& field) {
    Time time;
    if (type.is_null(field)) return time;
    time.null = !pattern.read(field.text(), time.value);
    if (time.null) context.reject(Reason::bad_time, source_of(context, field, sources));
    return time;
  };
  return per_row(std::move(read), as_text(term));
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

const std::string& text_constant(const Term& term, std::string_view what) {
  if (!term.literal || term.type != ValueType::text) {
    throw Mistake(term.at, "{} must be text in \"quotes\"", what);
  }
  return *term.literal;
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
