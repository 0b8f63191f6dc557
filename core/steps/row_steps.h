#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/data/step.h"
#include "core/expr/term.h"

namespace mrclean {

// The steps of `run`, each made from its option's argument. Make them in the order in which they
// will be applied. A mistake is a usage error. A step keeps no reference to what it was made from,
// but must outlive the batches that it has seen.

std::unique_ptr<Step> make_require(std::string_view argument, Schema& schema);
std::unique_ptr<Step> make_fill(std::string_view argument, Schema& schema);
std::unique_ptr<Step> make_where(std::string_view argument, Schema& schema);
std::unique_ptr<Step> make_set(std::string_view argument, Schema& schema);

// Makes one step that applies these in their order.
std::unique_ptr<Step> in_turn(std::vector<std::unique_ptr<Step>> steps);
// Puts the term's value in `slot`, which has the term's type.
std::unique_ptr<Step> store_term(expr::Term& term, Slot slot);
// Only rejects the rows for which the term is neither a number nor null.
std::unique_ptr<Step> check_number(expr::Term& term);

}  // namespace mrclean
