#pragma once

#include <string>
#include <string_view>

#include "core/profile/profile.h"

// A shape is what shape_of() makes of a value, such as AA-9999.
namespace mrclean {

using Shapes = CasesByKind::Map;

// Gives the shapes of the column's texts, and of its numbers that are only digits.
Shapes shapes_of(const ColumnProfile& column);

// An outline is a shape with one 9 for each run of digits.
std::string outline_of(std::string shape);
Shapes outlines_of(const Shapes& shapes);

// `shapes` must not be empty.
const Shapes::value_type& commonest(const Shapes& shapes);
Cases total_of(const Shapes& shapes);

size_t count_digits(std::string_view shape);

// Gives a regular expression, without anchors, for a shape or an outline.
std::string pattern_for(std::string_view shape, bool is_outline);

}  // namespace mrclean
