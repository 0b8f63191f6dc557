#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

// Decimal digits eight at a time, one in each byte of a word. The first is in the lowest byte.
namespace mrclean {

static_assert(std::endian::native == std::endian::little);

using Int128 = __int128;
using Uint128 = unsigned __int128;

template <typename Integer, size_t count>
inline constexpr auto powers_of_ten = [] {
  std::array<Integer, count> powers{1};
  for (size_t i = 1; i < count; ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

// For exponents up to 18.
inline int64_t power_of_ten(size_t exponent) { return powers_of_ten<int64_t, 19>[exponent]; }

constexpr uint64_t in_each_byte(uint8_t byte) { return 0x0101010101010101 * uint64_t{byte}; }

// The first `count` characters of `text`, at most 8, as digits behind leading zeros.
inline uint64_t leading_digits(uint64_t text, size_t count) {
  const size_t half = 32 - 4 * count;  // one shift could not clear the word
  return (text ^ in_each_byte('0')) << half << half;
}

// Not zero if some byte is above 9.
inline uint64_t non_digits(uint64_t digits) {
  return ((digits + in_each_byte(0x76)) | digits) & in_each_byte(0x80);
}

inline uint64_t value_of_digits(uint64_t digits) {
  const uint64_t pairs = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
  const uint64_t fours = (pairs * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
  return fours * (uint64_t{10000} << 32 | 1) >> 32;
}

// A value under 10^8 as four numbers under 100, in 16 bits each.
inline uint64_t digit_pairs_of(uint32_t value) {
  const uint64_t fours = value / 10000 | uint64_t{value % 10000} << 32;
  const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
  return hundreds | (fours - hundreds * 100) << 16;
}

// The digits of a value under 10^8.
inline uint64_t digits_of(uint32_t value) {
  const uint64_t pairs = digit_pairs_of(value);
  const uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000F;
  return tens | (pairs - tens * 10) << 8;
}

}  // namespace mrclean
