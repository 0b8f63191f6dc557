#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/profile/profile.h"

namespace mrclean {

// A value without the white space around it. The sample of its cases keeps that white space.
struct Spelling {
  std::string text;
  std::u32string letters;  // in lower case, with one space for each run of white space
  Cases cases;
};
using Spellings = std::vector<Spelling>;

// Gives the column's spellings with the commonest first, or none if its counts are estimates.
// Placeholders, mojibake and JSON's containers are left out.
Spellings spellings_of(const ColumnProfile& column);

// Spellings that are equally common keep their order.
void sort_commonest_first(Spellings& spellings);

std::u32string characters_of(std::string_view text);
inline bool is_digit_code(char32_t code) { return code >= '0' && code <= '9'; }
// These two know only ASCII.
inline bool is_small_letter(char32_t code) { return code >= 'a' && code <= 'z'; }
inline bool is_capital_letter(char32_t code) { return code >= 'A' && code <= 'Z'; }

// The spellings that are to be replaced, and the text that replaces each.
struct Replacements {
  Cases cases;
  std::vector<std::string> constants;  // old and new texts in turn, as recode() takes them
  std::string example;                 // the text that replaces the first case

  void add(const Spelling& odd, const std::string& usual);
};

}  // namespace mrclean
