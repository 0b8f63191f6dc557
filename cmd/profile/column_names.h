#pragma once

#include <string_view>

// What a column's name tells of its values.
namespace mrclean {

// As id, order_no and customerID.
bool is_named_as_key(std::string_view name);
// Keys, and whatever else has numbers that only name things, as ticket and zip.
bool is_named_as_label(std::string_view name);
// As row and index, which count the rows.
bool is_named_as_counter(std::string_view name);
// As rank and place, which may have ties.
bool is_named_as_rank(std::string_view name);
bool is_named_as_date(std::string_view name);

}  // namespace mrclean
