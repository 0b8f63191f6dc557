// The input is a pattern, a line end and a text.

#include "tests/fuzz/fuzz.h"
#include "tests/support/regex_twins.h"

void mrclean::fuzz(std::string_view input) {
  if (!is_utf8(input)) return;
  const std::string pattern(take_line(input));
  if (pattern.size() > 80) return;
  const Regex fast(pattern);
  if (fast.fault().empty() && fast.is_compiled())
    require_same(matches_of(fast, input), matches_of(Regex(pattern, true), input));
}
