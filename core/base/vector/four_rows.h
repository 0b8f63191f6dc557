#pragma once

#if defined(__x86_64__)
#include <immintrin.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "core/base/field.h"
#include "core/base/number.h"

// What the AVX2 reader and writer of numerals share. Both take four rows at a time.
namespace mrclean::four_rows {

// A vector holds two texts, one in each half, or four numbers, one in each word. A comparison gives
// a mask that is all ones in each element where it holds.
using Octets = signed char __attribute__((vector_size(32)));
using Words = int64_t __attribute__((vector_size(32)));
using Quads = int32_t __attribute__((vector_size(32)));
using Shorts = int16_t __attribute__((vector_size(32)));
using FourRows = std::array<Row, 4>;

// A Number is the two words of its mantissa, a word with its scale and `null`, and a spare word.
static_assert(offsetof(Decimal, scale) == 16 && offsetof(Number, null) == 20);
static_assert(offsetof(Field, size) == 8 && offsetof(Field, kind) == 12);

[[gnu::target("avx2")]] inline Octets load_halves(const void* low, const void* high) {
  return Octets(
      _mm256_loadu2_m128i(static_cast<const __m128i_u*>(high), static_cast<const __m128i_u*>(low)));
}

// Makes four of one to four rows, by repeating the last.
inline FourRows last_four(Rows rows) {
  return {rows[0], rows[std::min<size_t>(1, rows.size() - 1)],
          rows[std::min<size_t>(2, rows.size() - 1)], rows.back()};
}

// Stores a word of `first` and a word of `second` at each of four places.
[[gnu::target("avx2")]] inline void store_pairs(std::array<void*, 4> places, Words first,
                                                Words second) {
  const auto at = [&](size_t i) { return static_cast<__m128i_u*>(places[i]); };
  _mm256_storeu2_m128i(at(2), at(0), _mm256_unpacklo_epi64(__m256i(first), __m256i(second)));
  _mm256_storeu2_m128i(at(3), at(1), _mm256_unpackhi_epi64(__m256i(first), __m256i(second)));
}

}  // namespace mrclean::four_rows
#endif
