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

// A bump allocator of padded memory that never moves. All that it hands out lives until clear().
// Only one thread may use it at a time.
//
// Under ASan its free bytes are poisoned, except for the padding after the last room that was asked
// for. That shows a use after clear(), and an overrun of the newest text past its padding. It
// cannot show an overrun into a later text, since each text's padding is the start of the next.
class Arena {
 public:
  // Returns where up to `count` bytes may be written. keep() must claim those that were written
  // before anything else is asked of the arena.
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

  // Returns `count` values, which are not initialised.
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

  // Ends all views. Blocks of the usual size are kept for the next use, and larger ones are freed.
  void clear();
  // Returns the total size of the blocks that are in use.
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
