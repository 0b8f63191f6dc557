#pragma once

#include <string_view>

namespace mrclean {

// Tells whether UTF-8 text is one JSON value, nested no deeper than an input's may be.
bool is_json(std::string_view text);

}  // namespace mrclean
