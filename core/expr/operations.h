#pragma once

#include <span>
#include <string_view>

#include "core/expr/term.h"

// Each operator and function, as a maker of a term out of its operands. It takes their nodes, and
// throws a Mistake if their types do not fit. The parser has checked their number.
namespace mrclean::expr {

using Operands = std::span<Term>;
using Operation = Term (*)(Operands);

// arithmetic.cpp
Term make_sum(Operands operands);
Term make_difference(Operands operands);
Term make_product(Operands operands);
Term make_quotient(Operands operands);
Term make_remainder(Operands operands);
Term make_negative(Operands operands);
Term make_num(Operands operands);
Term make_abs(Operands operands);
Term make_round(Operands operands);

// comparison.cpp
Term make_equal(Operands operands);
Term make_unequal(Operands operands);
Term make_less(Operands operands);
Term make_at_most(Operands operands);
Term make_greater(Operands operands);
Term make_at_least(Operands operands);
Term make_in(Operands operands);

// logic.cpp
Term make_and(Operands operands);
Term make_or(Operands operands);
Term make_not(Operands operands);
Term make_if(Operands operands);
Term make_coalesce(Operands operands);
Term make_is_null(Operands operands);

// text_functions.cpp
Term make_len(Operands operands);
Term make_substr(Operands operands);
Term make_trim(Operands operands);
Term make_upper(Operands operands);
Term make_lower(Operands operands);
Term make_concat(Operands operands);
Term make_replace(Operands operands);
Term make_split(Operands operands);

// patterns.cpp
Term make_match(Operands operands);
Term make_extract(Operands operands);
Term make_time(Operands operands);
Term make_format_time(Operands operands);

// For an operand that counts something: rejects the row unless the number is whole and `allowed`.
// Where a constant is not, the Mistake says that it `must_be` so.
using Integer = Nullable<int64_t>;
NodePtr<Integer> as_integer(Term& term, bool (*allowed)(int64_t), std::string_view must_be);

}  // namespace mrclean::expr
