#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/regex/subject.h"

namespace mrclean {

// A pattern of RE2's, spelled so that PCRE2 finds the same matches and groups.
struct BacktrackingForm {
  std::string pattern;
  Repertoire repertoire = Repertoire::all;  // the two may know different versions of Unicode
  bool is_linear = false;                   // it takes a few steps for each byte of any text
  bool tells_digits_apart = true;
};

// Of a pattern that RE2 accepts. Nothing if it has a part on which the two might differ.
std::optional<BacktrackingForm> backtracking_form(std::string_view pattern);

}  // namespace mrclean
