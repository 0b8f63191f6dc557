#pragma once

#include <string>
#include <string_view>

namespace mrclean {

// Returns the name's words in lower case, joined by underscores. A word is letters and digits of
// any script, and a capital within one begins another, as in unitPrice and HTTPStatus.
std::string in_snake_case(std::string_view name);

}  // namespace mrclean
