#pragma once

#include <span>
#include <string>

#include "cmd/reading/input_formats.h"
#include "core/value/column_evidence.h"

namespace mrclean {

// Records in `columns` the order of dates and the decimal mark of each of these names, in order.
void add_traits(std::span<const std::string> names, const Spellings& spellings,
                InputColumns& columns);

// Whether the first input has dates, and all are day-first. A later input whose own dates do not
// tell is then read so too.
bool are_all_day_first(const InputColumns& first);

// Whether an input like this one could well have another order of dates or decimal mark.
bool may_spell_otherwise(const InputShape& first, const Dialect& dialect);

}  // namespace mrclean
