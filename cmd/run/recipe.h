#pragma once

#include <string>
#include <string_view>

#include "cmd/cli/options.h"

namespace mrclean {

// The file that `name` stands for: itself if there is one, or else an installed recipe.
std::string find_recipe(const std::string& name);

// Applies a file of options, one a line, written without dashes or shell quoting.
void apply_recipe(const std::string& path, const Options& options);

// Applies one line of a recipe. Messages show where it stands, if `origin` says so.
void apply_recipe_line(std::string_view line, const std::string& origin, const Options& options);

// The text of a recipe or the like, which `what` names for a message.
std::string read_small_file(const std::string& path, std::string_view what);

}  // namespace mrclean
