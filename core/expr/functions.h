#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/decoder.h"
#include "core/expr/lexer.h"
#include "core/expr/mistake.h"
#include "core/expr/term.h"
#include "core/regex/regex.h"

namespace mrclean::expr {

using Operands = std::span<Term>;

// An operator or a function. `make` takes the nodes of its operands, whose number the parser has
// checked, and throws a Mistake if their types do not fit.
struct Function {
  std::string_view name;
  std::string_view parameters;  // for messages; empty for an operator
  size_t least_operands;
  size_t most_operands;
  Term (*make)(Operands);
};

inline constexpr size_t many = SIZE_MAX;

extern const std::vector<Function> number_functions, comparisons, logic_functions, text_functions,
    tidying_functions, mending_functions, encoding_functions, pattern_functions, time_functions;

// Returns the functions that are called by name, in the order of their names.
std::vector<const Function*> named_functions();

// Throws a Mistake, with the nearest name, if there is none.
const Function& find_function(const Token& name);
const Function& find_operator(std::string_view name);

Mistake unknown_function(const Token& name, std::span<const std::string> known);

// Compiles a text constant. Throws a Mistake if the term is none, or is no valid pattern.
Regex regex_of(const Term& term);
// Tells whether the operands are compared as times, and not as numbers or text.
bool are_ordered_as_times(Operands operands);

// Returns the column to blame for a term's value, if it reads any.
inline Slot first_source(const Term& term) {
  return term.sources.empty() ? no_slot : term.sources.front();
}

// Returns the kind of a text into which the job has put `inserted`. A point that the job wrote is a
// decimal point, and a date whose slashes it wrote is in the job's own order.
inline FieldKind kind_with(std::string_view inserted, FieldKind kind) {
  if (kind == FieldKind::comma_text && inserted.find('.') != inserted.npos) return FieldKind::text;
  if (kind == FieldKind::day_first_text && inserted.find('/') != inserted.npos)
    return FieldKind::text;
  return kind;
}

// Returns a field for text that was made from `source`, with the same decimal mark and order of
// dates. JSON's null stays null.
inline Field text_from(const Field& source, std::string_view text) {
  if (source.kind >= FieldKind::null) return Field(FieldKind::null);
  return Field(text, source.is_string() ? source.kind : FieldKind::text);
}

// Text may grow to the size of a record. Past that, the row is rejected.
inline bool has_room_for(RowContext context, size_t size) {
  if (size > record_limit) context.reject(Reason::out_of_range);
  return size <= record_limit;
}

// Compiles a function of one text, such as lower(). What `respell` returns may be a view of its
// argument or of the arena.
template <std::string_view (*respell)(std::string_view, Arena&)>
Term make_respelling(Operands operands) {
  const auto change = [](RowContext context, const Field& field) {
    const std::string_view text = respell(field.text(), context.arena());
    return has_room_for(context, text.size()) ? text_from(field, text) : Field(FieldKind::null);
  };
  return term_of(per_row(change, as_text(operands[0])));
}

// Guesses how much replacing adds to a text, which may have any number of matches.
inline size_t bytes_added_by_replacing(const Term& replacement) {
  constexpr size_t many_matches = 256;
  constexpr size_t usual_field_size = 32;
  return many_matches * (replacement.added_bytes + (replacement.literal ? 0 : usual_field_size));
}

using Integer = Nullable<int64_t>;

// Compiles an operand that counts something. A row is rejected unless its number is whole and
// `allowed`. For a constant that is not, it throws a Mistake whose message is `must_be`.
NodePtr<Integer> as_integer(Term& term, bool (*allowed)(int64_t), std::string_view must_be);

}  // namespace mrclean::expr
