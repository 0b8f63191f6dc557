#pragma once

#include <string_view>

// What a column's name tells of its values.
namespace mrclean {

// A key has a name such as id, order_no or customerID.
bool is_named_as_key(std::string_view name);
// A label is a key, or any other column whose numbers only name things, such as ticket or zip.
bool is_named_as_label(std::string_view name);
// A counter numbers the rows, under a name such as row or index, or under none.
bool is_named_as_counter(std::string_view name);
// A rank, under a name such as place, counts up too but may have ties.
bool is_named_as_rank(std::string_view name);
bool is_named_as_date(std::string_view name);

}  // namespace mrclean
