#include "core/base/bytes.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace mrclean {
namespace {

constexpr size_t huge_page = size_t{2} << 20;

char* allocate(size_t size) {
  const bool huge = size >= huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, huge ? huge_page : 64, size) != 0) throw std::bad_alloc();
  // Only a hint: it spares the page faults that would take a fifth of a sort's time.
  if (huge) madvise(memory, size / huge_page * huge_page, MADV_HUGEPAGE);
  return static_cast<char*>(memory);
}

}  // namespace

Bytes::~Bytes() { std::free(data_); }

void Bytes::reserve(size_t capacity) {
  if (capacity <= capacity_) return;
  char* larger = allocate(capacity + padding);
  view().copy(larger, size_);
  std::free(data_);
  data_ = larger;
  capacity_ = capacity;
}

void Bytes::grow(size_t least) { reserve(std::max(least + 64, capacity_ + capacity_ / 2)); }

}  // namespace mrclean
