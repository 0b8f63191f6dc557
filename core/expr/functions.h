#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/expr/lexer.h"
#include "core/expr/mistake.h"
#include "core/expr/term.h"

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
    pattern_functions, time_functions;

// Throws a Mistake, with the nearest name, if there is none.
const Function& find_function(const Token& name);
const Function& find_operator(std::string_view name);

Mistake unknown_function(const Token& name, std::span<const std::string> known);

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
