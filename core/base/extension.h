#pragma once

#include <string>
#include <string_view>

namespace mrclean {

// The last extension of a path, with its dot and in lower case, or nothing.
std::string extension_of(std::string_view path);

}  // namespace mrclean
