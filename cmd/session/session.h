#pragma once

#include "cmd/command.h"
#include "cmd/session/settings.h"

namespace mrclean {

// Runs a command from its inputs to its published output, and reports on it. Throws Error.
void run_session(Command& command, const Settings& settings);

}  // namespace mrclean
