#pragma once

#include <string>
#include <string_view>

namespace mrclean {

// The last extension of a path, with its dot and in lower case, or nothing.
std::string extension_of(std::string_view path);

// Whether such an extension names a compression that is read here, or a workbook that is.
bool is_compression(std::string_view extension);
bool is_workbook(std::string_view extension);

}  // namespace mrclean
