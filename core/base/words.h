#pragma once

#include <span>
#include <string>
#include <string_view>

// These functions help to answer a word that is none of mrclean's options or functions.
namespace mrclean {

// Tells whether the name is one of the words, whatever its case, dashes, dots and underscores. The
// words are separated by spaces, and are in lower case without those signs.
bool is_among_words(std::string_view name, std::string_view words);

// Returns the word of which `name` is surely a typo, or an empty string. It is stricter than
// nearest_name(), since short words that mean quite different things are often only two letters
// apart.
std::string mistyped_word(std::string_view name, std::span<const std::string> words);

}  // namespace mrclean
