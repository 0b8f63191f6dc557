#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/arena.h"

namespace mrclean {

// Each takes padded UTF-8, and gives a view of that or of `arena`.

enum class LetterCase : uint8_t { lower, upper };
// By Unicode's one-to-one mappings, whatever the user's locale.
std::string_view in_case(LetterCase wanted, std::string_view text, Arena& arena);
// A word is letters and digits, and any apostrophe within those.
std::string_view in_title_case(std::string_view text, Arena& arena);
// Trimmed, and with one space for each run of white space.
std::string_view squeezed(std::string_view text, Arena& arena);
// NFKC, without what is invisible. Tabs and line ends stay.
std::string_view normal_form(std::string_view text, Arena& arena);

}  // namespace mrclean
