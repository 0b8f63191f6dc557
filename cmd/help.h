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

// Each as it is called, if one of these options takes an expression.
std::vector<std::string> function_synopses(std::span<const Option> options);
// The same for --agg and --window.
std::vector<std::string> aggregate_synopses(std::span<const Option> options);

}  // namespace mrclean
