#include "core/base/pages.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <array>
#include <atomic>
#include <chrono>

namespace mrclean {

void keep_allocator_lean() {
  // Left to itself, glibc comes to keep large freed buffers, which --memory does not allow for.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 2 << 20);
  // It also reserves 64 MiB of addresses for each thread, which `ulimit -v` counts.
  rlimit addresses{};
  if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY) {
    mallopt(M_ARENA_MAX, 1);
  }
}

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
