#pragma once

#include <memory>

#include "core/data/step.h"
#include "core/expr/term.h"

namespace mrclean {

// Writes the term's text to `slot`.
std::unique_ptr<Step> store_term(expr::Term& term, Slot slot, const Dialect& dialect);
// Only rejects the rows for which the term is neither a number nor null.
std::unique_ptr<Step> check_number(expr::Term& term, const Dialect& dialect);

}  // namespace mrclean
