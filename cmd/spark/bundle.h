#pragma once

#include <vector>

#include "cmd/session/command.h"

namespace mrclean::spark {

// What an executor needs, so that nothing has to be installed there. Copies are named relative to
// the folder in which a worker starts.
struct Bundle {
  std::vector<SideCopy> program;  // with its loader, its libraries and iconv's modules
  std::vector<SideCopy> side_inputs;
};

// Adds recipes, schemas and small tables. Throws a usage error for one that cannot be read twice.
void add_side_inputs(Bundle& bundle, std::span<const std::string> paths);

// Adds the program, with what it needs for the encodings of the job's inputs and tables.
void add_program(Bundle& bundle, const Plan& plan, const Settings& settings);

// Adds the time zones that planning the job has loaded. Call it after add_program().
void add_time_zones(Bundle& bundle);

}  // namespace mrclean::spark
