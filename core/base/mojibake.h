#pragma once

#include <string_view>

#include "core/base/arena.h"

// Mojibake is UTF-8 that a program once read as Windows-1252 or Latin-1, such as KÃ¶ln for Köln.
// All text here is padded UTF-8.
namespace mrclean {

bool is_mojibake(std::string_view text);

// Undoes mojibake, however often the text was misread. Other text is returned as it is. The result
// is a view of `text` or of `arena`.
std::string_view repaired(std::string_view text, Arena& arena);

}  // namespace mrclean
