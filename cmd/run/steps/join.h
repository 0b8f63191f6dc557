#pragma once

#include <span>
#include <string>

#include "cmd/run/binder.h"
#include "core/join/join.h"

namespace mrclean {

// The table that a --join or --lookup names.
TableRequest request_for(const Operation& operation);

// Joins the rows with a table by the columns that `keys` name. `join` gives the kind, and whether a
// repeated key is refused. Returns a slot that is null in a row without a match.
Slot add_join(Join join, JoinedTable& table, std::span<const std::string> keys, Binder& binder);

}  // namespace mrclean
