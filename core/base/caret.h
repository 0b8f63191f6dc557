#pragma once

#include <string_view>

#include "core/base/error.h"

namespace mrclean {

// Returns a usage error that shows the user's text, with a caret under the byte at `at`.
Error error_with_caret(std::string_view message, std::string_view text, size_t at);

}  // namespace mrclean
