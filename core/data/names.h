#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/slot.h"

// Column names as options spell them. A name in backquotes may hold anything, and a backquote
// within it is doubled.
namespace mrclean {

// The first `separator` that is not in backquotes, or npos.
size_t find_outside_backquotes(std::string_view text, char separator);
// The parts of a comma-separated list, trimmed and still in their backquotes.
std::vector<std::string_view> split_list(std::string_view list);
// Without the spaces and backquotes around it.
std::string plain_name(std::string_view spelling);

// In lower case and trimmed, with one space for each run of white space and control characters.
std::string loose_name(std::string_view name);

// The names as JSON needs them: a repeated one becomes x_2, and an empty one c3, by its place.
std::vector<std::string> distinct_names(std::span<const Column> columns);

}  // namespace mrclean
