#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/profile/profile.h"

namespace mrclean {

// A value without the white space around it. Its cases keep their own text.
struct Spelling {
  std::string text;
  std::u32string letters;  // in lower case, with one space for each run of white space
  Cases cases;
};
using Spellings = std::vector<Spelling>;

// The commonest first. There are none if the column's counts are estimates. Placeholders, mojibake
// and JSON's containers are left out.
Spellings spellings_of(const ColumnProfile& column);

std::u32string characters_of(std::string_view text);
inline bool is_digit_code(char32_t code) { return code >= '0' && code <= '9'; }

// The spellings that are to give way, and the one for each.
struct Merging {
  Cases cases;
  std::vector<std::string> constants;  // for recode()
  std::string example;                 // what the first case gives way to

  void add(const Spelling& odd, const Spelling& usual);
};

}  // namespace mrclean
