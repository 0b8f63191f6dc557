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
    return Values<Field>::by_row(pass.batch.column(slot_));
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

// The numbers of a column, which the batch keeps once they are known for all its rows.
class ColumnNumbers final : public Node<Number> {
 public:
  ColumnNumbers(Slot slot, NodePtr<Number> numbers) : slot_(slot), numbers_(std::move(numbers)) {}
  Values<Number> evaluate(Evaluation& pass, Rows rows) const override {
    if (const Number* known = pass.batch.numbers(slot_)) return Values<Number>::by_row(known);
    const Values<Number> values = numbers_->evaluate(pass, rows);
    if (rows.size() == pass.batch.rows().size()) pass.batch.keep_numbers(slot_, values.each());
    return values;
  }

 private:
  Slot slot_;
  NodePtr<Number> numbers_;
};

template <typename T>
bool gives(const Term& term) {
  return std::holds_alternative<NodePtr<T>>(term.node);
}

template <typename T>
NodePtr<T> take(Term& term) {
  return std::move(std::get<NodePtr<T>>(term.node));
}

// The column whose field holds `text`. If the text was computed, the first that it came from.
Slot source_of(Place place, const Field& text, std::span<const Slot> sources) {
  for (const Slot slot : sources) {
    const Field& field = place.pass.batch.column(slot)[place.row];
    if (std::less_equal()(field.data, text.data) &&
        std::less()(text.data, field.data + field.size)) {
      return slot;
    }
  }
  return sources.empty() ? no_slot : sources.front();
}

Field text_of_number(Place place, const Number& number) {
  if (number.null) return Field(FieldKind::null);
  char* out = place.arena().room(Decimal::longest_text);
  return Field(place.arena().keep(write_decimal(out, number.value)), FieldKind::literal);
}

NodePtr<Field> text_of_times(NodePtr<Time> times) {
  const auto write = [whole = TimeWriter("%F %T"), fraction = TimeWriter(".%N")](Place place,
                                                                                 const Time& time) {
    if (time.null) return Field(FieldKind::null);
    char* out = whole.write(place.arena().room(whole.longest() + fraction.longest()), time.value);
    if (time.value.nanosecond != 0) {
      out = fraction.write(out, time.value);
      while (out[-1] == '0') --out;
    }
    return Field(place.arena().keep(out));
  };
  return per_row(write, std::move(times));
}

Field text_of_truth(Place /*place*/, bool truth) {
  static constexpr std::array<char, padding + 9> words = {"falsetrue"};
  return Field({words.data() + size_t{5} * truth, size_t{5} - truth}, FieldKind::literal);
}

// So that the job can tell when day and month may have been swapped.
void note_order(Place place, DateOrder order, const Field& text, std::span<const Slot> sources) {
  Batch& batch = place.pass.batch;
  batch.tally().note_date(order, batch.record(place.row).line, text.text(),
                          source_of(place, text, sources));
}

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

Term column_term(Slot slot, ValueType type) {
  return {.type = type == ValueType::null ? ValueType::field : type,
          .node = std::make_unique<const ColumnNode>(slot),
          .slot = slot,
          .sources = {slot}};
}

Term literal_term(ValueType type, const std::string& text) {
  const FieldKind kind = type == ValueType::text   ? FieldKind::text
                         : type == ValueType::null ? FieldKind::null
                                                   : FieldKind::literal;
  return {type, std::make_unique<const LiteralNode>(text, kind), text};
}

Term number_term(const Decimal& number) {
  std::array<char, Decimal::longest_text> text;
  return literal_term(ValueType::number, {text.data(), write_decimal(text.data(), number)});
}

NodePtr<Field> as_text(Term& term) {
  if (gives<Number>(term)) return per_row<text_of_number>(take<Number>(term));
  if (gives<Time>(term)) return text_of_times(take<Time>(term));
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
  const auto parse = [computed = term.type == ValueType::number, sources = term.sources](
                         Place place, const Field& field) {
    Number number;
    if (place.pass.dialect.is_null(field, computed)) return number;
    const NumberStatus status =
        parse_decimal(field.text(), place.pass.dialect.point_of(field), number.value);
    number.null = status != NumberStatus::ok;
    if (number.null) [[unlikely]] {
      place.reject(status == NumberStatus::malformed ? Reason::bad_number : Reason::out_of_range,
                   source_of(place, field, sources));
    }
    return number;
  };
  Term numbers = term_of(per_row(parse, take<Field>(term)));
  if (term.slot != no_slot) share_numbers(numbers, term.slot);
  return take<Number>(numbers);
}

void share_numbers(Term& term, Slot column) {
  if (gives<Number>(term))
    term.node = std::make_unique<const ColumnNumbers>(column, take<Number>(term));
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
  const auto parse = [sources = term.sources](Place place, const Field& field) {
    Time time;
    if (is_null(place, field)) return time;
    DateOrder order = DateOrder::plain;
    time.null = !parse_time(field.text(), time.value, order, TimeOfDay::optional);
    note_order(place, order, field, sources);
    if (time.null) place.reject(Reason::bad_time, source_of(place, field, sources));
    return time;
  };
  return per_row(parse, take<Field>(term));
}

NodePtr<Time> as_time(Term& term, TimeReader reader) {
  auto read = [pattern = std::move(reader), sources = term.sources](Place place,
                                                                    const Field& field) {
    Time time;
    if (is_null(place, field)) return time;
    time.null = !pattern.read(field.text(), time.value);
    if (time.null) place.reject(Reason::bad_time, source_of(place, field, sources));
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
  return per_row([](Place, const Field& field) { return field.text() == "true"; },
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
  if (general::parse_decimal(*term.literal, '.', number) != NumberStatus::ok) {
    throw Mistake(term.at, "{} is not a number, and one is needed here", in_quotes(*term.literal));
  }
  return number;
}

}  // namespace mrclean::expr
