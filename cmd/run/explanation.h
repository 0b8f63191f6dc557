#pragma once

#include <span>
#include <string>

#include "cmd/reading/user_input.h"
#include "cmd/run/operation.h"

// The parts of what --explain prints. Each is whole lines, safe for a terminal.
namespace mrclean {

// Says how the first input is read. The job must have told `input` what it wants.
std::string explain_input(const UserInput& input, InputSet& inputs);
// Shows a step, and the columns that it leaves.
std::string explain_step(size_t number, const Operation& operation,
                         std::span<const Column> columns_left, bool awaits_rows);
// Shows a step without its columns, which after a pivot are not known until the rows are read.
std::string explain_unbound_step(size_t number, const Operation& operation);

}  // namespace mrclean
