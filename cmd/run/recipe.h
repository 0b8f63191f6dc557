#pragma once

#include <string>

#include "cmd/cli/options.h"

namespace mrclean {

// The file that `name` stands for: itself if there is one, or else an installed recipe.
std::string find_recipe(const std::string& name);

// Applies a file of options, one a line, written without dashes or shell quoting.
void apply_recipe(const std::string& path, const Options& options);

}  // namespace mrclean
