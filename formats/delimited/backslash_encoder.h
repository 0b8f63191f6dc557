#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/encoder.h"

namespace mrclean {

// Whether a backslash before it would still be an escape of just that separator.
bool can_escape_separator(std::string_view separator);

// The text format of PostgreSQL's COPY and MySQL's LOAD DATA. It has no quotes: a backslash stands
// before each separator, line end and backslash in a value, and a null is \N. The `header` is
// written unless it is empty.
std::unique_ptr<Encoder> make_backslash_encoder(std::vector<Slot> slots,
                                                std::vector<std::string> header, char separator);

}  // namespace mrclean
