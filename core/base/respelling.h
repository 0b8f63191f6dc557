#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/arena.h"

// Each function here takes padded UTF-8, and returns a view of that or of `arena`.
namespace mrclean {

enum class LetterCase : uint8_t { lower, upper };

// Changes the case by Unicode's one-to-one mappings, whatever the user's locale.
std::string_view in_case(LetterCase wanted, std::string_view text, Arena& arena);
// Begins each word with a capital. A word is letters and digits, and any apostrophe within those.
std::string_view in_title_case(std::string_view text, Arena& arena);
// Trims the text, and leaves one space for each run of white space within it.
std::string_view squeezed(std::string_view text, Arena& arena);
// Returns Unicode's form NFKC, without invisible characters. Tabs and line ends stay.
std::string_view normal_form(std::string_view text, Arena& arena);

}  // namespace mrclean
