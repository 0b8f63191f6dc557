#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/profile/profile.h"

// A column's figures in words, for the terminal and for the HTML page alike.
namespace mrclean {

// `end` is the column's least or greatest value. A time loses its seconds, or its whole clock,
// where both ends have only zeros there.
std::string_view shortened_end(const ColumnProfile& column, std::string_view end);

// Gives a share such as 12%, or the count, as 28×, where the share is under 1%.
std::string share_of(uint64_t count, uint64_t rows);

// What to say in place of the commonest values, or nothing if they are worth showing.
std::string_view instead_of_commonest(const ColumnProfile& column);

// Gives the number of distinct values, after a ~ if it is an estimate.
std::string distinct_of(const ColumnProfile& column);

}  // namespace mrclean
