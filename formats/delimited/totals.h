#pragma once

#include <cstdint>
#include <string_view>

#include "core/data/tally.h"
#include "formats/delimited/syntax.h"

// Rows that sum up the others, at either end of a table. All text is padded, whole records, and
// lines count from its start.
namespace mrclean {

// The first row, if its label is the bare word. The count includes the empty rows above it.
Occurrence find_leading_total(std::string_view records, const Syntax& syntax, uint32_t input);

// Tally::last_row of records that take up `lines` lines. It has no place if all are footnotes.
Occurrence find_last_row(std::string_view records, uint64_t lines, const Syntax& syntax,
                         size_t width, uint32_t input);

}  // namespace mrclean
