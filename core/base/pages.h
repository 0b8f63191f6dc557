#pragma once

#include <cstddef>

namespace mrclean {

inline constexpr size_t huge_page = size_t{2} << 20;

// Keeps glibc from holding memory and addresses that the job has no use for. Call it once, before
// any thread is started.
void keep_allocator_lean();

// Has the system supply a huge page's worth of fresh, aligned memory now, in one step. Left to
// page faults, that takes a fifth of a sort's time. Any thread may call it.
void supply_pages(char* start);
// Gives aligned memory back to the system, in multiples of huge_page. It reads as zeros from then
// on.
void return_pages(char* start, size_t size);

}  // namespace mrclean
