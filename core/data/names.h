#pragma once

#include <string>
#include <string_view>
#include <vector>

// Column names as options spell them. A name in backquotes may hold anything, and a backquote
// within it is doubled.
namespace mrclean {

// The first `separator` that is not in backquotes, or npos.
size_t find_outside_backquotes(std::string_view text, char separator);
// The parts of a comma-separated list, trimmed and still in their backquotes.
std::vector<std::string_view> split_list(std::string_view list);
// Without the spaces and backquotes around it.
std::string plain_name(std::string_view spelling);

}  // namespace mrclean
