#include "core/base/pages.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <atomic>
#include <chrono>
#include <cstdint>

namespace mrclean {

void keep_allocator_lean() {
  constexpr int smallest_mapped_buffer = 1 << 20;
  constexpr int most_kept_free_bytes = 2 << 20;
  constexpr size_t stack_size = size_t{2} << 20;

  // Left to itself, glibc comes to keep large freed buffers, which --memory does not allow for.
  mallopt(M_MMAP_THRESHOLD, smallest_mapped_buffer);
  mallopt(M_TRIM_THRESHOLD, most_kept_free_bytes);
  // It also reserves 64 MiB of addresses for each thread, which `ulimit -v` counts.
  rlimit addresses{};
  if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY) {
    mallopt(M_ARENA_MAX, 1);
  }
  // `ulimit -v` counts each thread's stack too, which by default is as large as the first one's.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_size);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

// A huge page is usually far the cheaper. But where the system must first compact one, or fetch it
// from a virtual machine's host, it costs several times as much as small ones. So this takes the
// kind that was last the quicker, and slowly forgets what a huge one cost.
void supply_pages(char* start) {
  using namespace std::chrono;
  constexpr int64_t guessed_small_cost = 1000;
  constexpr int64_t forgetting_divisor = 32;
  // Both are moving averages, in microseconds. An update that a race loses does no harm.
  static std::atomic<int64_t> huge_cost = 0;
  static std::atomic<int64_t> small_cost = guessed_small_cost;

  const bool is_huge = huge_cost <= small_cost;
  const auto before = steady_clock::now();
  // Both calls are only hints, so a failure needs no handling.
  if (is_huge) madvise(start, huge_page, MADV_HUGEPAGE);
  madvise(start, huge_page, MADV_POPULATE_WRITE);
  std::atomic<int64_t>& cost = is_huge ? huge_cost : small_cost;
  cost = (cost + duration_cast<microseconds>(steady_clock::now() - before).count()) / 2;
  if (!is_huge) huge_cost -= huge_cost / forgetting_divisor;
}

void return_pages(char* start, size_t size) { madvise(start, size, MADV_DONTNEED); }

}  // namespace mrclean
