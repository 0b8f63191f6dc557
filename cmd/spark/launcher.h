#pragma once

#include <string>
#include <vector>

#include "cmd/session/command.h"

namespace mrclean::spark {

// Does on Spark what run_session does here. `words` is the command line. Throws Error.
void launch(Command& command, const Settings& settings, const std::vector<std::string>& words);

}  // namespace mrclean::spark
