#include "core/base/pages.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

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
  // The same goes for its stack, which would be as large as the first thread's.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{2} << 20);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

void supply_pages(char* start) {
  // Both are only hints.
  madvise(start, huge_page, MADV_HUGEPAGE);
  madvise(start, huge_page, MADV_POPULATE_WRITE);
}

void return_pages(char* start, size_t size) { madvise(start, size, MADV_DONTNEED); }

}  // namespace mrclean
