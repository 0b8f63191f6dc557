#include "core/base/bytes.h"

#include <algorithm>
#include <cstdlib>
#include <new>

#include "core/base/pages.h"

namespace mrclean {
namespace {

char* allocate(size_t size) {
  // Asking for a small alignment would only leave gaps that glibc never fills.
  void* memory = nullptr;
  if (posix_memalign(&memory, size >= huge_page ? huge_page : alignof(std::max_align_t), size) != 0)
    throw std::bad_alloc();
  return static_cast<char*>(memory);
}

}  // namespace

Bytes::~Bytes() { std::free(data_); }

Bytes Bytes::zeros(size_t size) {
  Bytes bytes;
  bytes.reserve(size);
  bytes.expect(size);
  std::fill_n(bytes.data_, bytes.size_ = size, '\0');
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
  for (; supplied_ < size && supplied_ + huge_page <= capacity_; supplied_ += huge_page) {
    supply_pages(data_ + supplied_);
  }
  if (supplied_ < size) supplied_ = capacity_;
}

void Bytes::grow(size_t least) { reserve(std::max(least + 64, capacity_ + capacity_ / 2)); }

}  // namespace mrclean
