#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/delimited/layout.h"

namespace mrclean {

// The syntax that the options give to the user's own table, if this is its separator.
Syntax syntax_for(const std::string& separator, const SyntaxOptions& options);

// The first rows of a task's table, split by the separator under which most of them look right.
Sample find_task_syntax(std::string_view head, const SyntaxOptions& options,
                        const std::function<bool(const Sample::Record&)>& looks_right);

// The first rows of the user's own table, split by the syntax that suits them best. Adds to `notes`
// what is not obvious, and throws where two separators suit them equally.
Sample find_syntax(const Head& head, const LayoutHints& hints, std::vector<std::string>& notes);

// The number of fields that the table's rows have. A title has few, and a stray row is alone.
size_t usual_width(std::span<const Sample::Record> records);

// The separator that Excel's first line, such as sep=;, gives. Otherwise empty.
std::string declared_separator(std::string_view head);

// Whether the rows have commas, and only between digits.
bool are_commas_decimal(std::string_view rows);

}  // namespace mrclean
