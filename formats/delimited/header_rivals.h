#pragma once

#include <optional>

#include "formats/delimited/row_evidence.h"

// Readings of a table's first rows that compete with the plain one, in which titles stand above one
// row of names. Each function says whether its reading fits. Rows are indexes into the sample.
namespace mrclean {

// Where another table begins among the rows from `start` up to `end`.
std::optional<size_t> find_table_among(const RowEvidence& evidence, size_t start, size_t end);

// A header below `first`, which would make titles of rows that are as wide as the table.
struct LaterHeader {
  size_t row;
  bool has_data_above;
};
std::optional<LaterHeader> find_later_header(const RowEvidence& evidence, size_t first);

// How many rows straight above the header, from `start` on, have the shape of upper rows of it.
size_t count_possible_upper_rows(const RowEvidence& evidence, size_t start, size_t header);
// How many such rows are needed to reach each name of a column that the header leaves unnamed, or
// names like another.
size_t count_naming_upper_rows(const RowEvidence& evidence, size_t start, size_t header);

// How many rows straight under the header hold more names, or units, in place of data.
size_t count_text_rows(const RowEvidence& evidence, size_t header);

}  // namespace mrclean
