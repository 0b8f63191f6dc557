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

// Throws a usage error for one that cannot be read twice.
void add_side_inputs(Bundle& bundle, std::span<const std::string> paths);

// Once the job is planned: the program, with what it needs for the encodings of its inputs.
void add_program(Bundle& bundle, const Plan& plan, const Settings& settings);

// After that: the time zones that it uses.
void add_time_zones(Bundle& bundle);

}  // namespace mrclean::spark
