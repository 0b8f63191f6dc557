#pragma once

#include <cstddef>
#include <cstdint>

namespace mrclean {

// Seven bits in each byte, the lowest first. The high bit says that more follow.
inline constexpr size_t longest_varint = 10;

inline char* write_varint(char* out, uint64_t number) {
  for (; number >= 0x80; number >>= 7) *out++ = static_cast<char>(number | 0x80);
  *out++ = static_cast<char>(number);
  return out;
}

// Moves `in` past it.
inline uint64_t read_varint(const char*& in) {
  uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    const auto byte = static_cast<unsigned char>(*in++);
    number |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return number;
  }
}

}  // namespace mrclean
