#pragma once

#include <string>
#include <string_view>

#include "core/value/time.h"

// Spellings that a job does not read unless it is told to, and that a profile points out.
namespace mrclean {

// Whether it is like 1,234 or -12,345,678.90.
bool has_grouped_digits(std::string_view text);

// Reads D/M/YYYY, D.M.YYYY or D-M-YYYY, and perhaps a time of day as parse_time does.
bool parse_day_first(std::string_view text, CivilTime& out);

// The strptime pattern of a text that parse_day_first reads.
std::string day_first_pattern(std::string_view text);

}  // namespace mrclean
