#include "core/base/bytes.h"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "core/base/pages.h"

namespace mrclean {
namespace {

char* allocate(size_t size) {
  // Asking for a small alignment would only leave gaps that glibc never fills.
  const size_t alignment = size >= huge_page ? huge_page : alignof(std::max_align_t);
  void* memory = nullptr;
  if (posix_memalign(&memory, alignment, size) != 0) throw std::bad_alloc();
  return static_cast<char*>(memory);
}

}  // namespace

Bytes::~Bytes() { std::free(data_); }

Bytes Bytes::zeros(size_t size) {
  Bytes bytes;
  bytes.reserve(size);
  bytes.expect(size);
  bytes.size_ = size;
  std::fill_n(bytes.data_, size, '\0');
  return bytes;
}

void Bytes::reserve(size_t capacity) {
  if (capacity <= capacity_) return;
  Bytes larger;
  larger.data_ = allocate(capacity + padding);
  larger.capacity_ = capacity;
  if (size_ >= huge_page) larger.expect(size_);
  larger.size_ = view().copy(larger.data_, size_);
  swap(larger);
}

void Bytes::supply_more(size_t size) {
  while (supplied_ < size && supplied_ + huge_page <= capacity_) {
    supply_pages(data_ + supplied_);
    supplied_ += huge_page;
  }
  // An end that is less than a huge page is left to page faults.
  if (supplied_ < size) supplied_ = capacity_;
}

void Bytes::grow(size_t least) {
  constexpr size_t least_spare_bytes = 64;
  reserve(std::max(least + least_spare_bytes, capacity_ + capacity_ / 2));
}

}  // namespace mrclean
