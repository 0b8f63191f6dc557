#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/session/command.h"

namespace mrclean {

inline constexpr std::string_view tagline = "clean big, dirty text data";

std::string overview();
std::string command_help(const CommandEntry& entry, const Options& options);

// How each function is called. It is empty unless one of the options takes an expression.
std::vector<std::string> function_synopses(std::span<const Option> options);
// How each aggregate is called. It is empty unless --agg is among the options.
std::vector<std::string> aggregate_synopses(std::span<const Option> options);

}  // namespace mrclean
