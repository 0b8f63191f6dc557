#pragma once

#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/input/stream.h"

// Knows by their first bytes the inputs that are not read here, and says what to do with them.
// Errors call the input `name`, and nothing is taken from it.
namespace mrclean {

// Throws if the input is in a well-known binary format.
void refuse_binary(Lookahead& input, const std::string& name);

// Throws if the input begins with the byte-order mark of UTF-16 or UTF-32.
void refuse_wide_text(Lookahead& input, const std::string& name);

// Says that the input is `what`, such as "a Parquet file".
Error not_text(const std::string& name, std::string_view what, std::string_view advice);

}  // namespace mrclean
