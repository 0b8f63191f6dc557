#pragma once

#include <string>
#include <string_view>

// RE2's \w and \s know only ASCII, so a pattern is rewritten for other text. A pattern that is
// given here must be one that RE2 accepts.
namespace mrclean {

// Tells whether \w matches a character.
bool is_word_character(char32_t code);

// Returns the letters that stand after the pattern's backslashes, such as "wd" for \w+\d.
std::string escaped_letters(std::string_view pattern);

// Returns a pattern in which \w, \W, \s and \S know all of Unicode.
std::string with_unicode_sets(std::string_view pattern);

}  // namespace mrclean
