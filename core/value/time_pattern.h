#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace mrclean {

// Literal text of a strftime pattern, and the conversion that follows it.
struct TimeDirective {
  std::string text;
  char conversion = 0;  // 0 after the pattern's last text
  char pad = 0;         // what fills `width`, or 0 for nothing
  size_t width = 0;     // for %f, its number of digits
  bool upper_case = false;
  bool has_colon = false;  // as %:z
  size_t places = 0;       // for %s, the digits of a fraction that follow the seconds
  bool has_point = false;  // between them
};

// Spells out shorthands such as %F, and gives conversions that differ only in their defaults one
// letter: %e is %_d. A fraction straight after %s, or after %s and a point, becomes part of it.
// Throws a usage error for an unknown conversion, or if there is none at all.
std::vector<TimeDirective> parse_time_pattern(std::string_view pattern);

}  // namespace mrclean
