#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/delimited/sample.h"

namespace mrclean {

// One name for each column. A header of one row is kept as it is written. The cells of several
// rows are joined with spaces, and a cell that spans columns is repeated for each.
std::vector<std::string> join_header_rows(std::span<const Sample::Record> rows);

// A first name without the byte-order marks that joining or saving files again has left in it.
std::string_view without_marks(std::string_view name);

}  // namespace mrclean
