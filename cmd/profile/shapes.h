#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/profile/profile.h"

// A shape is what shape_of() makes of a value, such as AA-9999.
namespace mrclean {

using Shapes = std::map<std::string, Cases>;

// Of the column's text, and of its numbers that are only digits.
Shapes shapes_of(const ColumnProfile& column);

// With one 9 for each run of digits.
std::string outline_of(std::string shape);
Shapes outlines_of(const Shapes& shapes);

// There must be one.
const Shapes::value_type& commonest(const Shapes& shapes);
Cases total_of(const Shapes& shapes);

size_t count_digits(std::string_view shape);

// A regular expression, without anchors, for a shape or an outline.
std::string pattern_for(std::string_view shape, bool is_outline);

}  // namespace mrclean
