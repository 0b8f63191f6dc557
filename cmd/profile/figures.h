#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/profile/profile.h"

// A column's figures in words, for the terminal and for the HTML page alike.
namespace mrclean {

// The column's least or greatest. It lacks the seconds, or the whole clock, where both ends have
// only zeros there.
std::string_view shortened_end(const ColumnProfile& column, std::string_view end);

// Such as 12%, or 28× where that is under 1%.
std::string share_of(uint64_t count, uint64_t rows);

// What to say in place of the commonest values, or nothing if they are worth showing.
std::string_view instead_of_commonest(const ColumnProfile& column);

std::string distinct_of(const ColumnProfile& column);

}  // namespace mrclean
