#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/data/slot.h"

// Column names as options spell them. A name in backquotes may hold anything, and a backquote
// within it is doubled.
namespace mrclean {

// Returns the offset of the first `separator` that is not in backquotes, or npos.
size_t find_outside_backquotes(std::string_view text, char separator);
// Returns the parts between such separators, as views of `text`.
std::vector<std::string_view> split_outside_backquotes(std::string_view text, char separator);
// Returns the parts of a comma-separated list, trimmed and still in their backquotes.
std::vector<std::string_view> split_list(std::string_view list);
// Returns a usage error with a caret under `item`, which must be a view of `list`.
Error error_in_list(std::string_view list, std::string_view item, std::string_view what);
// Returns a name without the spaces and backquotes around it.
std::string plain_name(std::string_view spelling);

// Returns the form in which names are compared when none matches exactly: in lower case and
// trimmed, with one space for each run of white space and control characters.
std::string loose_name(std::string_view name);

// Returns the names as JSON needs them. A second x becomes x_2, and an empty third name c3.
std::vector<std::string> distinct_names(std::span<const Column> columns);

}  // namespace mrclean
