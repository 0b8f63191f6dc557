#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/decimal_digits.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

// Sixteen bytes at a time with the platform's baseline (SSE2, NEON), for work on single fields.
// This header and scan.cpp hold all the vector code. All text here must be padded.
namespace mrclean {

using Lanes = unsigned char __attribute__((vector_size(16)));
using LaneFlags = signed char __attribute__((vector_size(16)));
inline constexpr size_t lane_count = sizeof(Lanes);

// The scalar twin of lane_bits.
inline uint32_t lane_bits_scalar(LaneFlags flags) {
  uint32_t bits = 0;
  for (size_t lane = 0; lane < lane_count; ++lane) bits |= (flags[lane] != 0 ? 1U : 0U) << lane;
  return bits;
}

// Bit i says whether a comparison held in lane i.
inline uint32_t lane_bits(LaneFlags flags) {
#if defined(__SSE2__)
  return static_cast<uint32_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(flags)));
#elif defined(__aarch64__)
  const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  const uint8x16_t bits = vandq_u8(std::bit_cast<uint8x16_t>(flags), weights);
  return vaddv_u8(vget_low_u8(bits)) | static_cast<uint32_t>(vaddv_u8(vget_high_u8(bits))) << 8;
#else
  return lane_bits_scalar(flags);
#endif
}

// The number in the low halves of the bytes of two words, whose first digit is the lowest byte.
inline uint64_t value_of_sixteen_digits(uint64_t first, uint64_t second) {
#if defined(__SSE2__)
  const __m128i digits = _mm_set_epi64x(static_cast<int64_t>(second), static_cast<int64_t>(first)) &
                         _mm_set1_epi8(0xF);
  const __m128i twos = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
  const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
  const __m128i eights =
      _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
  const auto both = static_cast<uint64_t>(eights[0]);
  return (both & UINT32_MAX) * 100'000'000 + (both >> 32);
#else
  return value_of_digits(first & in_each_byte(0xF)) * 100'000'000 +
         value_of_digits(second & in_each_byte(0xF));
#endif
}

// The offset of the first byte that `matches` (Lanes to LaneFlags), or at least text.size().
template <typename Matches>
size_t find_first(std::string_view text, Matches matches) {
  constexpr size_t step =
      2 * lane_count;  // most fields end within one, so the branch is predictable
  for (size_t at = 0;; at += step) {
    const uint32_t bits = lane_bits(matches(load<Lanes>(text.data() + at))) |
                          lane_bits(matches(load<Lanes>(text.data() + at + lane_count)))
                              << lane_count;
    if (bits != 0 || at + step >= text.size()) {
      return at + static_cast<size_t>(__builtin_ctzll(bits | uint64_t{1} << step));
    }
  }
}

template <typename Matches>
bool holds_any(std::string_view text, Matches matches) {
  if (text.size() > lane_count) return find_first(text, matches) < text.size();
  return (lane_bits(matches(load<Lanes>(text.data()))) & ((1U << text.size()) - 1)) != 0;
}

inline bool is_digits(std::string_view text) {
  return !text.empty() && !holds_any(text, [](Lanes bytes) { return bytes - '0' > 9; });
}

// Up to 32 bytes take no branch that depends on them.
inline bool equal_padded(std::string_view a, std::string_view b) {
  const auto differences = [&](size_t at) -> uint64_t {
    return lane_bits(load<Lanes>(a.data() + at) != load<Lanes>(b.data() + at));
  };
  constexpr size_t reach = 2 * lane_count;
  if (a.size() > reach) return a == b;
  const uint64_t all = differences(0) | differences(lane_count) << lane_count;
  return ((all & ((uint64_t{1} << a.size()) - 1)) | (a.size() ^ b.size())) == 0;
}

}  // namespace mrclean
