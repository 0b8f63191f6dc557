#pragma once

#include <string>

#include "core/steps/row_steps.h"

namespace mrclean {

// Splits "FILE:KEY", and leaves the table's names and rows empty.
LookupTable parse_lookup(const std::string& argument);

// Reads a small table that has a header, or is JSON. Any line that cannot be read is an error.
void load_lookup(LookupTable& table, const std::string& encoding, bool trim);

}  // namespace mrclean
