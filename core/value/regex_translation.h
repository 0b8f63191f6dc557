#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace mrclean {

// A pattern of RE2's, spelled so that PCRE2 finds the same matches and groups.
struct BacktrackingForm {
  std::string pattern;
  bool needs_ascii = false;  // of the text, as the two know different versions of Unicode
  bool is_linear = false;    // even on long text
  bool tells_digits_apart = true;
};

// Of a pattern that RE2 accepts. Nothing if it has a part on which the two might differ.
std::optional<BacktrackingForm> backtracking_form(std::string_view pattern);

}  // namespace mrclean
