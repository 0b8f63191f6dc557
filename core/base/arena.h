#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/base/bytes.h"

#if defined(__SANITIZE_ADDRESS__)
#define MRCLEAN_HAS_ASAN 1
#elif defined(__has_feature)
#define MRCLEAN_HAS_ASAN __has_feature(address_sanitizer)
#else
#define MRCLEAN_HAS_ASAN 0
#endif

#if MRCLEAN_HAS_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace mrclean {

// Padded memory that never moves. All that it hands out lives until clear(). One thread at a time.
//
// Under ASan its free bytes are poisoned, but for the padding after the last room that was asked
// for. That shows a use after clear(), and an overrun of the newest text past its padding. It
// cannot show an overrun into a later text, since each text's padding is the start of the next.
class Arena {
 public:
  // Where up to `count` bytes may be written. keep() then claims those that were.
  char* room(size_t count) {
    if (count >= static_cast<size_t>(end_ - next_)) next_block(count);
    unpoison(next_, count + padding);
    return next_;
  }
  std::string_view keep(char* end) {
    assert(end >= next_ && end <= end_);
    const std::string_view text(next_, static_cast<size_t>(end - next_));
    next_ = end;
    return text;
  }

  std::string_view copy(std::string_view text) {
    char* out = room(text.size());
    return keep(out + text.copy(out, text.size()));
  }

  // `count` values that are not initialised.
  template <typename T>
  std::span<T> array(size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    assert(count <= SIZE_MAX / 2 / sizeof(T));
    char* start = room(count * sizeof(T) + alignof(T));
    start += -reinterpret_cast<size_t>(start) % alignof(T);
    next_ = start + count * sizeof(T);
    assert(next_ <= end_);
    return {reinterpret_cast<T*>(start), count};
  }

  // Keeps the ordinary blocks for the next use.
  void clear();
  // The bytes of the blocks in use.
  size_t footprint() const { return footprint_; }

 private:
  static void poison(const Bytes& block);
  static void unpoison([[maybe_unused]] const char* start, [[maybe_unused]] size_t size) {
#if MRCLEAN_HAS_ASAN
    ASAN_UNPOISON_MEMORY_REGION(start, size);
#endif
  }
  void next_block(size_t least);

  std::vector<Bytes> blocks_;
  size_t used_blocks_ = 0;
  size_t footprint_ = 0;
  char* next_ = nullptr;
  char* end_ = nullptr;
};

}  // namespace mrclean
