#include <algorithm>
#include <limits>

#include "core/base/characters.h"
#include "core/base/text.h"
#include "core/data/decoder.h"
#include "core/expr/mistake.h"
#include "core/expr/operations.h"

namespace mrclean::expr {
namespace {

constexpr size_t nowhere = std::string_view::npos;

// Text that was made from `source`. JSON's null stays null.
Field text_from(const Field& source, std::string_view text) {
  const bool null = source.kind == FieldKind::null || source.kind == FieldKind::absent;
  return null ? Field(FieldKind::null) : Field(text);
}

// Not copy_padded: the text may lie just before `out` in the arena.
char* append(char* out, std::string_view text) { return out + text.copy(out, text.size()); }

// Text may grow to the size of a record. Past that, the row is rejected.
bool has_room_for(Place place, size_t size) {
  if (size > record_limit) place.reject(Reason::out_of_range);
  return size <= record_limit;
}

NodePtr<Integer> as_position(Term& term) {
  return as_integer(
      term, [](int64_t position) { return position != 0; },
      "a position must be a whole number: 1 is the first, and -1 the last");
}

// Without overlaps, from the left.
size_t count_of(std::string_view piece, std::string_view text) {
  size_t count = 0;
  if (piece.empty()) return count;
  for (size_t at = text.find(piece); at != nowhere; at = text.find(piece, at + piece.size())) {
    ++count;
  }
  return count;
}

Field substring(Place /*place*/, const Field& field, const Integer& from, const Integer& count) {
  if (from.null || count.null) return Field(FieldKind::null);
  std::string_view text = field.text();
  const int64_t skipped =
      from.value > 0 ? from.value - 1 : static_cast<int64_t>(count_characters(text)) + from.value;
  if (skipped > 0) text.remove_prefix(first_characters(text, static_cast<size_t>(skipped)).size());
  return text_from(field, first_characters(text, static_cast<size_t>(count.value)));
}

Field replaced(Place place, const Field& field, const Field& old, const Field& fresh) {
  std::string_view rest = field.text();
  size_t count = count_of(old.text(), rest);
  if (count == 0) return text_from(field, rest);
  const size_t size = rest.size() - count * old.size + count * fresh.size;
  if (!has_room_for(place, size)) return Field(FieldKind::null);
  char* out = place.arena().room(size);
  for (; count > 0; --count) {
    const size_t at = rest.find(old.text());
    out = append(append(out, rest.substr(0, at)), fresh.text());
    rest.remove_prefix(at + old.size);
  }
  return Field(place.arena().keep(append(out, rest)));
}

Field part(Place /*place*/, const Field& field, const Field& separator, const Integer& position) {
  if (position.null || separator.size == 0) return Field(FieldKind::null);
  std::string_view rest = field.text();
  int64_t skipped = position.value > 0 ? position.value - 1
                                       : static_cast<int64_t>(count_of(separator.text(), rest)) +
                                             1 + position.value;
  if (skipped < 0) return Field(FieldKind::null);
  for (; skipped > 0; --skipped) {
    const size_t at = rest.find(separator.text());
    if (at == nowhere) return Field(FieldKind::null);
    rest.remove_prefix(at + separator.size);
  }
  return text_from(field, rest.substr(0, rest.find(separator.text())));
}

Term change_case(LetterCase wanted, Term& operand) {
  const auto change = [wanted](Place place, const Field& field) {
    return text_from(field, in_case(wanted, field.text(), place.arena()));
  };
  return term_of(per_row(change, as_text(operand)));
}

class Concat final : public Node<Field> {
 public:
  explicit Concat(Operands operands) {
    for (Term& operand : operands) parts_.push_back(as_text(operand));
  }

  Values<Field> evaluate(Evaluation& pass, Rows rows) const override {
    const std::span parts = pass.batch.arena().array<Values<Field>>(parts_.size());
    for (size_t i = 0; i < parts.size(); ++i) parts[i] = parts_[i]->evaluate(pass, rows);
    Field* out = pass.scratch<Field>();
    for (const Row row : rows) out[row] = joined({pass, row}, parts);
    return Values<Field>::by_row(out);
  }

 private:
  static Field joined(Place place, std::span<const Values<Field>> parts) {
    size_t size = 0;
    for (const Values<Field>& values : parts) size += values[place.row].size;
    if (!has_room_for(place, size)) return Field(FieldKind::null);
    char* out = place.arena().room(size);
    for (const Values<Field>& values : parts) out = append(out, values[place.row].text());
    return Field(place.arena().keep(out));
  }

  std::vector<NodePtr<Field>> parts_;
};

}  // namespace

Term make_len(Operands operands) {
  const auto count = [](Place, const Field& field) {
    return Number{Decimal(static_cast<int64_t>(count_characters(field.text()))), false};
  };
  return term_of(per_row(count, as_text(operands[0])));
}

Term make_substr(Operands operands) {
  NodePtr<Integer> from = as_position(operands[1]);
  NodePtr<Integer> count = operands.size() == 2
                               ? constant(Integer{std::numeric_limits<int64_t>::max(), false})
                               : as_integer(
                                     operands[2], [](int64_t n) { return n >= 0; },
                                     "the number of characters must be whole, and not negative");
  return term_of(per_row<substring>(as_text(operands[0]), std::move(from), std::move(count)));
}

Term make_trim(Operands operands) {
  return term_of(
      per_row([](Place, const Field& field) { return text_from(field, trim(field.text())); },
              as_text(operands[0])));
}

Term make_upper(Operands operands) { return change_case(LetterCase::upper, operands[0]); }
Term make_lower(Operands operands) { return change_case(LetterCase::lower, operands[0]); }
Term make_concat(Operands operands) { return term_of(std::make_unique<Concat>(operands)); }

Term make_replace(Operands operands) {
  if (operands[1].literal == "") {
    throw Mistake(operands[1].at, "there is no text to replace; coalesce(x, y) replaces a null");
  }
  return term_of(
      per_row<replaced>(as_text(operands[0]), as_text(operands[1]), as_text(operands[2])));
}

Term make_split(Operands operands) {
  if (operands[1].literal == "") {
    throw Mistake(operands[1].at, "the separator is empty; substr(s, n, 1) gives one character");
  }
  return term_of(
      per_row<part>(as_text(operands[0]), as_text(operands[1]), as_position(operands[2])));
}

}  // namespace mrclean::expr
