#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace mrclean {

// Text is "padded" when this many bytes after its end may be read, whatever they hold.
// Bytes and Arena give padded text, so every chunk and every field is padded.
inline constexpr size_t padding = 64;

template <typename T>
T load(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
char* store(char* out, const T& value) {
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

// prefetch_near() fetches a cache line into the first-level cache, and prefetch_far() into the
// second. Without the asm, GCC takes a function that only prefetches to have no effect, and drops
// calls of it.
inline void prefetch_near(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}
inline void prefetch_far(const void* address) {
  __builtin_prefetch(address, 0, 2);
  asm volatile("");
}

// Returns how many bytes a number needs, and 1 for 0. It swaps the bytes and counts trailing zeros,
// since the baseline instruction that counts leading zeros is slow on AMD.
inline size_t significant_bytes(uint64_t number) {
  return 8 - static_cast<size_t>(__builtin_ctzll(__builtin_bswap64(number | 1))) / 8;
}

// Copies padded text in moves of a fixed size, and returns the end of the copy. It may overwrite
// `padding` bytes after that end.
inline char* copy_padded(char* out, std::string_view text) {
  using Half = char __attribute__((vector_size(16)));
  size_t done = 0;
  do {
    const auto first = load<Half>(text.data() + done);
    const auto second = load<Half>(text.data() + done + sizeof(Half));
    store(out + done, first);
    store(out + done + sizeof(Half), second);
    done += 2 * sizeof(Half);
  } while (done < text.size());
  return out + text.size();
}

// A growable, padded buffer that does not clear its memory. Growing ends all views into it.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::string_view text) { append(text); }
  Bytes(const Bytes& other) : Bytes(other.view()) {}
  Bytes(Bytes&& other) noexcept { swap(other); }
  Bytes& operator=(Bytes other) noexcept {
    swap(other);
    return *this;
  }
  ~Bytes();

  static Bytes zeros(size_t size);

  char* data() { return data_; }
  const char* data() const { return data_; }
  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {data_, size_}; }
  // Views the buffer as a table of plain values.
  template <typename T>
  std::span<T> as_array() const {
    static_assert(std::is_trivially_copyable_v<T>);
    assert(reinterpret_cast<uintptr_t>(data_) % alignof(T) == 0);
    return {reinterpret_cast<T*>(data_), size_ / sizeof(T)};
  }

  void clear() { size_ = 0; }
  void reserve(size_t capacity);
  void resize(size_t size) {
    if (size > size_) room(size - size_);
    size_ = size;
  }

  // Says that the first `size` bytes are about to be written. A large buffer that is filled bit by
  // bit then gets its memory a huge page at a time, and not by a page fault for each small page.
  void expect(size_t size) {
    if (size > supplied_) supply_more(size);
  }

  // Returns where `count` more bytes, and padding, may be written. end_at() then claims them.
  char* room(size_t count) {
    assert(count <= SIZE_MAX / 2);  // a larger one is a negative difference
    if (size_ + count >= capacity_) grow(size_ + count);
    return data_ + size_;
  }
  void end_at(const char* end) {
    assert(end >= data_ && end <= data_ + capacity_);
    size_ = static_cast<size_t>(end - data_);
  }

  // The text must not be a view of this buffer, since that may move to make room.
  void append(std::string_view text) {
    assert(!holds(text));
    char* out = room(text.size());
    size_ += text.copy(out, text.size());
  }
  void append_padded(std::string_view text) {
    assert(!holds(text));
    end_at(copy_padded(room(text.size()), text));
  }
  void push_back(char byte) {
    *room(1) = byte;
    ++size_;
  }
  template <typename T>
  void append_value(const T& value) {
    end_at(store(room(sizeof value), value));
  }

  void swap(Bytes& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    std::swap(supplied_, other.supplied_);
  }

 private:
  bool holds(std::string_view text) const {
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(text.data()) - reinterpret_cast<uintptr_t>(data_);
    return !text.empty() && offset < capacity_;
  }
  void grow(size_t least);
  void supply_more(size_t size);

  char* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  size_t supplied_ = 0;  // how many of the bytes expect() has seen to
};

}  // namespace mrclean
