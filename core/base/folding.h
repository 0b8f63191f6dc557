#pragma once

#include <string_view>

#include "core/base/arena.h"

// These functions give one key to texts that differ only in how they were typed. Each takes padded
// UTF-8, and returns a view of that or of `arena`.
namespace mrclean {

// Latin and Greek letters lose their accents and strokes. Other scripts need their marks.
std::string_view unaccented(std::string_view text, Arena& arena);

// Returns the distinct words, sorted, in lower case, and without accents or punctuation.
std::string_view fingerprint_of(std::string_view text, Arena& arena);

}  // namespace mrclean
