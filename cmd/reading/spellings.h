#pragma once

#include <span>
#include <string>

#include "cmd/reading/input_formats.h"
#include "core/value/column_evidence.h"

namespace mrclean {

// Tells the planner how the first input spells the columns of these names.
void add_traits(std::span<const std::string> names, const Spellings& spellings,
                InputColumns& columns);

// Whether the first input's dates are all day-first, which a later one that tells nothing follows.
bool are_all_day_first(const InputColumns& first);

// Whether an input like this one could well have another order of dates or decimal mark.
bool may_spell_otherwise(const InputShape& first, const Dialect& dialect);

}  // namespace mrclean
