#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <compare>
#include <cstdint>
#include <span>

#include "core/base/number.h"

namespace mrclean {

// A whole number with room for the digits of any sum of Decimals. Nearly all are a word or two, so
// only the words in use are ever set, read or copied.
class WideUnsigned {
 public:
  static constexpr size_t most_words = 48;

  WideUnsigned() { words_[0] = 0; }
  explicit WideUnsigned(Uint128 value) {
    words_[0] = static_cast<uint64_t>(value);
    push_carry(static_cast<uint64_t>(value >> 64));
  }
  WideUnsigned(const WideUnsigned& other) { *this = other; }
  WideUnsigned& operator=(const WideUnsigned& other) {
    if (this == &other) return *this;
    size_ = other.size_;
    words_[0] = other.words_[0];
    for (size_t i = 1; i < size_; ++i) words_[i] = other.words_[i];
    return *this;
  }

  // The lowest comes first. There is at least one, and no needless zero at the top.
  std::span<const uint64_t> words() const { return {words_.data(), size_}; }
  uint64_t& lowest_word() { return words_[0]; }
  // Appends a word above the others, unless it is zero.
  void push_carry(uint64_t word) {
    if (word != 0) push_word(word);
  }
  void push_word(uint64_t word) {
    assert(size_ < most_words);
    words_[size_++] = word;
  }

  // It must have no more than two words.
  Uint128 narrowed() const {
    assert(size_ <= 2);
    return Uint128{word(1)} << 64 | words_[0];
  }

  friend std::strong_ordering operator<=>(const WideUnsigned& a, const WideUnsigned& b) {
    if (a.size_ != b.size_) return a.size_ <=> b.size_;
    size_t top = a.size_ - 1;
    while (top > 0 && a.words_[top] == b.words_[top]) --top;
    return a.words_[top] <=> b.words_[top];
  }

  void add(const WideUnsigned& term) {
    const size_t size = std::max(size_, term.size_);
    Uint128 carry = 0;
    for (size_t i = 0; i < size; ++i) {
      carry += Uint128{word(i)} + term.word(i);
      words_[i] = static_cast<uint64_t>(carry);
      carry >>= 64;
    }
    size_ = size;
    push_carry(static_cast<uint64_t>(carry));
  }

  // The term must not be the greater.
  void subtract(const WideUnsigned& term) {
    bool borrows = false;
    for (size_t i = 0; i < size_; ++i) {
      const Uint128 taken = Uint128{term.word(i)} + borrows;
      borrows = taken > words_[i];
      words_[i] -= static_cast<uint64_t>(taken);
    }
    drop_leading_zeros();
  }

  // The factor must not be zero.
  void multiply(uint64_t factor) {
    Uint128 carry = 0;
    for (size_t i = 0; i < size_; ++i) {
      carry += Uint128{words_[i]} * factor;
      words_[i] = static_cast<uint64_t>(carry);
      carry >>= 64;
    }
    push_carry(static_cast<uint64_t>(carry));
  }

  // Returns the remainder.
  uint64_t divide(uint64_t divisor) {
    Uint128 rest = 0;
    for (size_t i = size_; i > 0; --i) {
      rest = rest << 64 | words_[i - 1];
      words_[i - 1] = static_cast<uint64_t>(rest / divisor);
      rest %= divisor;
    }
    drop_leading_zeros();
    return static_cast<uint64_t>(rest);
  }

 private:
  uint64_t word(size_t index) const { return index < size_ ? words_[index] : 0; }
  void drop_leading_zeros() {
    while (size_ > 1 && words_[size_ - 1] == 0) --size_;
  }

  size_t size_ = 1;
  std::array<uint64_t, most_words> words_;
};

}  // namespace mrclean
