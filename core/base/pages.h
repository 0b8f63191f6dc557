#pragma once

#include <cstddef>

namespace mrclean {

inline constexpr size_t huge_page = size_t{2} << 20;

// Has the system supply a huge page's worth of fresh, aligned memory now, in one step. Left to
// page faults, that takes a fifth of a sort's time. Any thread may call it.
void supply_pages(char* start);

}  // namespace mrclean
