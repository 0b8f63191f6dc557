#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/profile/profile.h"

// The parts that the lines of a suggested recipe are made of. A line hands on each field that it
// does not mend, so that a JSON record keeps its types and gains no key.
namespace mrclean {

// Gives the column's name, as an expression spells it.
std::string reference_to(const ColumnProfile& column);

// Gives the condition that the column's text matches a regular expression.
std::string matching(const ColumnProfile& column, std::string_view pattern);

std::string regex_replacing(std::string_view text, std::string_view pattern,
                            std::string_view replacement);

// Gives the expression for the column as a number or a time, by its type, or null where it is
// neither.
std::string value_of(const ColumnProfile& column);

// Gives the expression that puts the year first in each date such as 31/1/2024. No option, and no
// guess from the first rows, changes how the result is read.
std::string with_year_first(const ColumnProfile& column);

// These give a line that sets the column: in all rows, or only where the condition holds.
std::string setting(const ColumnProfile& column, std::string_view expression);
std::string setting_where(const ColumnProfile& column, std::string_view condition,
                          std::string_view expression);

// `constants` are old and new texts in turn, as an expression spells them.
std::string recoding(const ColumnProfile& column, std::span<const std::string> constants);

// Gives the conditions that hold for the column's nulls and for its words that stand for none.
std::vector<std::string> tests_for_no_value(const ColumnProfile& column);

}  // namespace mrclean
