#pragma once

#include <string_view>

#include "core/base/arena.h"

// Keys under which near repeats meet. Each function takes padded UTF-8, and gives a view of that or
// of `arena`.
namespace mrclean {

// Latin and Greek letters lose their accents and strokes. Other scripts need their marks.
std::string_view unaccented(std::string_view text, Arena& arena);

// The distinct words, sorted, in lower case, and without accents or punctuation.
std::string_view fingerprint_of(std::string_view text, Arena& arena);

}  // namespace mrclean
