#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/regex/subject.h"

namespace mrclean {

// A pattern of RE2's, spelled so that PCRE2 finds the same matches and groups.
struct BacktrackingForm {
  std::string pattern;
  Repertoire repertoire = Repertoire::all;  // the texts on which the two engines agree
  bool is_linear = false;                   // it takes a few steps for each byte of any text
  bool tells_digits_apart = true;           // changing one digit for another may change the result
};

// Takes a pattern that RE2 accepts. Returns nothing if the two engines might differ on a part of
// it.
std::optional<BacktrackingForm> backtracking_form(std::string_view pattern);

}  // namespace mrclean
