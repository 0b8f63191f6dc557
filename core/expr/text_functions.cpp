#include <limits>

#include "core/expr/functions.h"

namespace mrclean::expr {
namespace {

constexpr size_t nowhere = std::string_view::npos;

// copy_padded() will not do here, since the text may lie just before `out` in the arena.
char* append(char* out, std::string_view text) { return out + text.copy(out, text.size()); }

NodePtr<Integer> as_position(Term& term) {
  return as_integer(
      term, [](int64_t position) { return position != 0; },
      "a position must be a whole number: 1 is the first, and -1 the last");
}

// Counts the occurrences of `piece` from the left, without overlaps.
size_t count_of(std::string_view piece, std::string_view text) {
  size_t count = 0;
  if (piece.empty()) return count;
  for (size_t at = text.find(piece); at != nowhere; at = text.find(piece, at + piece.size())) {
    ++count;
  }
  return count;
}

Field substring(RowContext /*context*/, const Field& field, const Integer& from,
                const Integer& count) {
  if (from.null || count.null) return Field(FieldKind::null);
  std::string_view text = field.text();
  const int64_t skipped =
      from.value > 0 ? from.value - 1 : static_cast<int64_t>(count_characters(text)) + from.value;
  if (skipped > 0) text.remove_prefix(first_characters(text, static_cast<size_t>(skipped)).size());
  return text_from(field, first_characters(text, static_cast<size_t>(count.value)));
}

Field replaced(RowContext context, Field field, const Field& old, const Field& replacement) {
  // Whoever turns commas into points has seen to the decimal mark.
  if (field.kind == FieldKind::comma_text && old.text() == "," && replacement.text() == ".")
    field.kind = FieldKind::text;
  std::string_view rest = field.text();
  size_t count = count_of(old.text(), rest);
  if (count == 0) return text_from(field, rest);
  if (replacement.kind != field.kind) field.kind = kind_with(replacement.text(), field.kind);
  const size_t size = rest.size() - count * old.size + count * replacement.size;
  if (!has_room_for(context, size)) return Field(FieldKind::null);
  char* out = context.arena().room(size);
  for (; count > 0; --count) {
    const size_t at = rest.find(old.text());
    out = append(out, rest.substr(0, at));
    out = append(out, replacement.text());
    rest.remove_prefix(at + old.size);
  }
  return text_from(field, context.arena().keep(append(out, rest)));
}

Field split_part(RowContext /*context*/, const Field& field, const Field& separator,
                 const Integer& position) {
  if (position.null || separator.size == 0) return Field(FieldKind::null);
  std::string_view rest = field.text();
  int64_t skipped = 0;
  if (position.value > 0) {
    skipped = position.value - 1;
  } else {
    const auto part_count = static_cast<int64_t>(count_of(separator.text(), rest)) + 1;
    skipped = part_count + position.value;
  }
  if (skipped < 0) return Field(FieldKind::null);
  for (; skipped > 0; --skipped) {
    const size_t at = rest.find(separator.text());
    if (at == nowhere) return Field(FieldKind::null);
    rest.remove_prefix(at + separator.size);
  }
  return text_from(field, rest.substr(0, rest.find(separator.text())));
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
  static Field joined(RowContext context, std::span<const Values<Field>> parts) {
    size_t size = 0;
    for (const Values<Field>& values : parts) size += values[context.row].size;
    if (!has_room_for(context, size)) return Field(FieldKind::null);
    char* out = context.arena().room(size);
    // The result keeps the decimal mark or order of dates that was guessed for a part, unless
    // another part brings a point or a slash of its own.
    FieldKind kind = FieldKind::text;
    for (const Values<Field>& values : parts) {
      const Field& part = values[context.row];
      out = append(out, part.text());
      if (part.kind <= FieldKind::day_first_text) kind = std::max(kind, part.kind);
    }
    if (kind != FieldKind::text) [[unlikely]] {
      for (const Values<Field>& values : parts) {
        const Field& part = values[context.row];
        if (part.kind != kind) kind = kind_with(part.text(), kind);
      }
    }
    return Field(context.arena().keep(out), kind);
  }

  std::vector<NodePtr<Field>> parts_;
};

Term make_len(Operands operands) {
  const auto count = [](RowContext, const Field& field) {
    const bool is_ascii =
        !holds_any(field.text(), [](Lanes bytes) { return bytes > last_ascii_byte; });
    const size_t length = is_ascii ? field.size : count_characters(field.text());
    return Number{Decimal(static_cast<int64_t>(length)), false};
  };
  return term_of(per_row(count, as_text(operands[0])));
}

Term make_substr(Operands operands) {
  NodePtr<Integer> from = as_position(operands[1]);
  const auto is_count = [](int64_t count) { return count >= 0; };
  constexpr Integer to_the_end{std::numeric_limits<int64_t>::max(), false};
  NodePtr<Integer> count =
      operands.size() == 2 ? constant(to_the_end)
                           : as_integer(operands[2], is_count,
                                        "the number of characters must be whole, and not negative");
  return term_of(per_row<substring>(as_text(operands[0]), std::move(from), std::move(count)));
}

bool contains(std::string_view text, std::string_view piece) { return text.find(piece) != nowhere; }
bool ends_with(std::string_view text, std::string_view piece) { return text.ends_with(piece); }

template <bool (*holds)(std::string_view, std::string_view)>
Term make_search(Operands operands) {
  const auto search = [](RowContext, const Field& text, const Field& piece) {
    return holds(text.text(), piece.text());
  };
  return term_of(per_row(search, as_text(operands[0]), as_text(operands[1])));
}

Term make_concat(Operands operands) { return term_of(std::make_unique<Concat>(operands)); }

Term make_replace(Operands operands) {
  if (operands[1].literal == "") {
    throw Mistake(operands[1].at, "there is no text to replace; coalesce(x, y) replaces a null");
  }
  Term term =
      term_of(per_row<replaced>(as_text(operands[0]), as_text(operands[1]), as_text(operands[2])));
  term.added_bytes = bytes_added_by_replacing(operands[2]);
  return term;
}

Term make_split(Operands operands) {
  if (operands.size() == 2)
    throw Mistake(
        operands[0].at,
        "say which part is wanted, as in split(s, \",\", 1); --explode makes a row of each");
  if (operands[1].literal == "") {
    throw Mistake(operands[1].at, "the separator is empty; substr(s, n, 1) gives one character");
  }
  return term_of(
      per_row<split_part>(as_text(operands[0]), as_text(operands[1]), as_position(operands[2])));
}

// Gives the path of each row's input, as messages show it. A group's row has none.
class InputPath final : public Node<Field> {
 public:
  Values<Field> evaluate(Evaluation& pass, Rows rows) const override {
    Field* paths = pass.scratch<Field>();
    // Neighbouring rows mostly share their input.
    uint32_t last_input = Origin::none;
    Field path(FieldKind::null);
    for (const Row row : rows) {
      const uint32_t input = pass.batch.origin(row).input;
      if (input != last_input) path = path_of(input, pass.batch);
      last_input = input;
      paths[row] = path;
    }
    return Values<Field>::by_row(paths);
  }

 private:
  static Field path_of(uint32_t input, Batch& batch) {
    const InputNames* names = batch.result().input_names;
    if (input == Origin::none || names == nullptr) return Field(FieldKind::null);
    const std::string_view name = names->input_name(input);
    if (name.empty()) return Field(FieldKind::null);
    return Field(batch.arena().copy(printable(name)));
  }
};

Term make_file(Operands /*none*/) {
  constexpr size_t long_path = 256;
  Term term = term_of(NodePtr<Field>(std::make_unique<InputPath>()));
  term.added_bytes = long_path;
  return term;
}

}  // namespace

const std::vector<Function> text_functions{
    {"concat", "text, text, ...", 1, many, make_concat},
    {"contains", "text, part", 2, 2, make_search<contains>},
    {"ends_with", "text, part", 2, 2, make_search<ends_with>},
    {"file", "", 0, 0, make_file},
    {"len", "text", 1, 1, make_len},
    {"replace", "text, old, new", 3, 3, make_replace},
    {"split", "text, separator, n", 2, 3, make_split},
    {"starts_with", "text, part", 2, 2, make_search<starts_with_padded>},
    {"substr", "text, from[, count]", 2, 3, make_substr},
};

}  // namespace mrclean::expr
