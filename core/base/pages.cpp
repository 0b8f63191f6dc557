#include "core/base/pages.h"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <chrono>

namespace mrclean {

// A huge page is usually the cheaper by far. But where memory must first be compacted, or fetched
// from a virtual machine's host, it costs several times as much as small pages. So this takes the
// kind that was last the quicker, and slowly forgets what the other one cost.
void supply_pages(char* start) {
  enum Kind : size_t { huge, small };
  static std::array<std::atomic<int64_t>, 2> microseconds{0, 1000};
  const Kind kind = microseconds[huge] <= microseconds[small] ? huge : small;
  const auto before = std::chrono::steady_clock::now();
  // Both are only hints.
  if (kind == huge) madvise(start, huge_page, MADV_HUGEPAGE);
  madvise(start, huge_page, MADV_POPULATE_WRITE);
  const auto took = (std::chrono::steady_clock::now() - before) / std::chrono::microseconds(1);
  microseconds[kind] = (microseconds[kind] + took) / 2;
  if (kind == small) microseconds[huge] -= microseconds[huge] / 32;
}

void return_pages(char* start, size_t size) { madvise(start, size, MADV_DONTNEED); }

}  // namespace mrclean
