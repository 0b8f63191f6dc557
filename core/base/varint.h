#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>

namespace mrclean {

// A varint has seven bits of a number in each byte, the lowest first. The high bit of a byte says
// that more follow.
inline constexpr size_t longest_varint = 10;
inline constexpr unsigned varint_bits = 7;
inline constexpr unsigned varint_continues = 1U << varint_bits;

inline char* write_varint(char* out, uint64_t number) {
  while (number >= varint_continues) {
    *out++ = static_cast<char>(number | varint_continues);
    number >>= varint_bits;
  }
  *out++ = static_cast<char>(number);
  return out;
}

// Reads what write_varint() wrote, and moves `in` past it.
inline uint64_t read_varint(const char*& in) {
  uint64_t number = 0;
  for (unsigned shift = 0;; shift += varint_bits) {
    assert(shift < longest_varint * varint_bits);
    const auto byte = static_cast<unsigned char>(*in++);
    number |= uint64_t{byte & (varint_continues - 1)} << shift;
    if (byte < varint_continues) return number;
  }
}

}  // namespace mrclean
