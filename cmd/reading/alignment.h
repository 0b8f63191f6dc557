#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cmd/reading/input_formats.h"
#include "formats/delimited/table_decoder.h"

namespace mrclean {

// Finds the columns that a job wants among an input's `own` names, for its layout, and returns
// notes for the summary. Throws a usage error where data would be lost.
std::vector<std::string> align_columns(std::string_view input, const std::vector<std::string>& own,
                                       const WantedColumns& wanted, TableLayout& layout);

}  // namespace mrclean
