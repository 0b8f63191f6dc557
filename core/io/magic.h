#pragma once

#include <string>

#include "core/io/stream.h"

// Inputs that their first bytes show to be unreadable. Nothing is taken from `input`.
namespace mrclean {

// Throws if it is a well-known binary format, such as a spreadsheet or an archive.
void refuse_binary(Lookahead& input, const std::string& name);
// Throws if it begins with the byte-order mark of UTF-16 or UTF-32.
void refuse_wide_text(Lookahead& input, const std::string& name);

}  // namespace mrclean
