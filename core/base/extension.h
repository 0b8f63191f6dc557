#pragma once

#include <string>
#include <string_view>

namespace mrclean {

// Returns the last extension of a path, with its dot and in lower case. It may be empty.
std::string extension_of(std::string_view path);

// Both take what extension_of() returns, and hold only for the formats that can be read.
bool is_compression(std::string_view extension);
bool is_workbook(std::string_view extension);

}  // namespace mrclean
