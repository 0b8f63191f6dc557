#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/base/number.h"

// Decimal digits eight at a time, one in each byte of a word. The first is in the lowest byte.
namespace mrclean {

static_assert(std::endian::native == std::endian::little);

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
  static constexpr auto shifts = [] {
    std::array<uint64_t, 9> factors{};  // a shift could not clear the word
    for (size_t kept = 1; kept <= 8; ++kept) factors[kept] = uint64_t{1} << (64 - 8 * kept);
    return factors;
  }();
  return (text & in_each_byte(0xF)) * shifts[count];
}

// Each two digits as one number under 100, in 16 bits.
inline uint64_t pairs_of_digits(uint64_t digits) {
  return (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
}

// Each multiplication adds neighbours together, the earlier one weighted: digits give pairs, pairs
// give fours, and fours give the whole.
inline uint64_t value_of_digits(uint64_t digits) {
  const uint64_t pairs = pairs_of_digits(digits);
  const uint64_t fours = (pairs * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
  return fours * (uint64_t{10000} << 32 | 1) >> 32;
}

// The pairs of digits of a value under 10^8. Each step divides all parts at once, by multiplying.
inline uint64_t pairs_of(uint32_t value) {
  constexpr uint64_t hundredth = 10486;  // in units of 2^-20, and exact enough for four digits
  const uint64_t fours = value / 10000 | uint64_t{value % 10000} << 32;
  const uint64_t hundreds = (fours * hundredth >> 20) & 0x0000007F0000007F;
  return (fours << 16) - hundreds * ((100 << 16) - 1);
}

// The eight digits of a value under 10^8.
inline uint64_t digits_of(uint32_t value) {
  const uint64_t pairs = pairs_of(value);
  constexpr uint64_t tenth = 103;  // in units of 2^-10, and exact enough for two digits
  const uint64_t tens = (pairs * tenth >> 10) & 0x000F000F000F000F;
  return (pairs << 8) - tens * ((10 << 8) - 1);
}

}  // namespace mrclean
