#pragma once

#include <string>

#include "cmd/run/joined_table.h"
#include "cmd/run/steps/schema_columns.h"

// A foreign key is a join that adds no column and drops no row. It only marks those with a match.
namespace mrclean {

// The table that the key refers to, and how to read that, given how the `job` reads its input.
TableRequest request_for(const TableSchema::ForeignKey& key, const ReadingOptions& job);
// The reading options from which such a table starts. Its schema alone says how values are spelled.
ReadingOptions plain_reading(const ReadingOptions& job);

// The key's columns must have been computed. Returns a condition that holds for a row with a match.
std::string bind_foreign_key(const TableSchema::ForeignKey& key, HelperColumns& helpers,
                             Binder& binder);

}  // namespace mrclean
