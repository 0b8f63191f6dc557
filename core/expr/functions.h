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

// Those that are called by name, in the order of their names.
std::vector<const Function*> named_functions();

// Throws a Mistake, with the nearest name, if there is none.
const Function& find_function(const Token& name);
const Function& find_operator(std::string_view name);

Mistake unknown_function(const Token& name, std::span<const std::string> known);

// Throws a Mistake unless the term is one, in quotes.
Regex regex_of(const Term& term);
// Whether the operands are compared as times, and not as numbers or text.
bool are_ordered_as_times(Operands operands);

// The column to blame for a term's value, if it reads any.
inline Slot first_source(const Term& term) {
  return term.sources.empty() ? no_slot : term.sources.front();
}

// The kind of a text into which the job has put `inserted`. A point that the job wrote is a decimal
// point, and a date whose slashes it wrote is in the job's own order.
inline FieldKind kind_with(std::string_view inserted, FieldKind kind) {
  if (kind == FieldKind::comma_text && inserted.find('.') != inserted.npos) return FieldKind::text;
  if (kind == FieldKind::day_first_text && inserted.find('/') != inserted.npos)
    return FieldKind::text;
  return kind;
}

// Text that was made from `source`, with the same decimal mark and order of dates. JSON's null
// stays null.
inline Field text_from(const Field& source, std::string_view text) {
  if (source.kind >= FieldKind::null) return Field(FieldKind::null);
  return Field(text, source.is_string() ? source.kind : FieldKind::text);
}

// Text may grow to the size of a record. Past that, the row is rejected.
inline bool has_room_for(RowContext context, size_t size) {
  if (size > record_limit) context.reject(Reason::out_of_range);
  return size <= record_limit;
}

// A guess, as a text may have any number of matches.
inline size_t bytes_added_by_replacing(const Term& replacement) {
  constexpr size_t many_matches = 256;
  return many_matches * (replacement.added_bytes + (replacement.literal ? 0 : 32));
}

// For an operand that counts something: rejects the row unless the number is whole and `allowed`.
// Where a constant is not, the Mistake says that it `must_be` so.
using Integer = Nullable<int64_t>;
NodePtr<Integer> as_integer(Term& term, bool (*allowed)(int64_t), std::string_view must_be);

}  // namespace mrclean::expr
