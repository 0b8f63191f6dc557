#pragma once

#include <string>
#include <string_view>

#include "cmd/session/command.h"

namespace mrclean {

inline constexpr std::string_view tagline = "clean big, dirty text data";

std::string overview();
std::string command_help(const CommandEntry& entry, const Options& options);

}  // namespace mrclean
