// Writing short numbers four at a time: those of up to 8 digits and 7 places. Each gets two words,
// which are laid out with no branch, and its field then points at the part that is its text:
//
//   | - - - - - - 1 2 | . 5 0 0 0 0 0 0 |      gives 12.5, or -12.5 from one byte earlier
//
// write_decimal is the plain twin. A job that computes a number for each row takes 14% less time
// with this than with that.

#include "core/base/vector/four_rows.h"
#include "core/base/vector/kernels.h"

#if defined(__x86_64__)
namespace mrclean {
namespace {

using namespace four_rows;
using Bits = uint64_t __attribute__((vector_size(32)));

// Gives each value under 10^8 a digit in each byte, with the first in the lowest. Each step halves
// all parts at once, and divides by multiplying with a reciprocal.
[[gnu::target("avx2"), gnu::always_inline]] inline Bits digits_of(Words values) {
  const __m256i ten_thousandth = _mm256_set1_epi64x(109'951'163);  // in units of 2^-40
  const __m256i hundredth = _mm256_set1_epi16(5243);               // in units of 2^-19
  const __m256i tenth = _mm256_set1_epi16(6554);                   // in units of 2^-16
  const auto high = _mm256_srli_epi64(_mm256_mul_epu32(__m256i(values), ten_thousandth), 40);
  const auto low = values - Words(_mm256_mul_epu32(high, _mm256_set1_epi64x(10000)));
  const auto fours = Shorts(Words(high) | low << 32);
  const auto hundreds = Shorts(_mm256_mulhi_epu16(__m256i(fours), hundredth)) >> 3;
  const auto pairs = hundreds | Shorts(Quads(fours - hundreds * 100) << 16);
  const auto tens = Shorts(_mm256_mulhi_epu16(__m256i(pairs), tenth));
  return Bits(tens | (pairs - tens * 10) << 8);
}

// Counts within each word.
[[gnu::target("avx2")]] Words count_set_bytes(Octets mask) {
  return Words(_mm256_sad_epu8(__m256i(mask & 1), __m256i{}));
}

// The bytes of each word up to the last that is not zero.
[[gnu::target("avx2")]] Words count_significant_bytes(Bits digits) {
  digits |= digits >> 8;
  digits |= digits >> 16;
  digits |= digits >> 32;
  return count_set_bytes(Octets(digits) > 0);
}

constexpr int64_t in_kind_half(FieldKind kind) { return int64_t{static_cast<int32_t>(kind)} << 32; }

[[gnu::target("avx2"), gnu::always_inline]] inline void write_four(const Number* numbers,
                                                                   FourRows rows, Field* texts,
                                                                   char* out) {
  const auto [a, b, c, d] = rows;
  const auto even = Words(load_halves(&numbers[a], &numbers[c]));
  const auto odd = Words(load_halves(&numbers[b], &numbers[d]));
  const Words mantissas = __builtin_shufflevector(even, odd, 0, 4, 2, 6);
  const Words high_words = __builtin_shufflevector(even, odd, 1, 5, 3, 7);
  const Words scales_and_nulls = __builtin_shufflevector(
      Words(load_halves(&numbers[a].value.scale, &numbers[c].value.scale)),
      Words(load_halves(&numbers[b].value.scale, &numbers[d].value.scale)), 0, 4, 2, 6);
  const Words negative = mantissas < 0;
  const Words magnitudes = Words(Bits(mantissas ^ negative) - Bits(negative));

  // The whole digits move to the end of the first word. The places move to the start of the second,
  // behind a byte for the point.
  const Bits digits = digits_of(magnitudes);
  const auto place_bits = Bits(scales_and_nulls & 7) << 3;
  const Bits whole = digits << place_bits;
  const Bits fraction = digits >> (56 - place_bits) & ~uint64_t{0xFF};

  // All leading zeros but the last digit become minus signs, of which a negative text takes one.
  const Bits with_last_digit = whole | uint64_t{1} << 56;
  const Octets leading_zeros = Octets((with_last_digit - 1) & ~with_last_digit) < 0;
  const Words starts = count_set_bytes(leading_zeros) + negative;
  const Words sizes = 8 - starts + count_significant_bytes(fraction);
  store_pairs({out, out + 16, out + 32, out + 48},
              Words((Octets(whole) | '0') + (leading_zeros & ('-' - '0'))),
              Words(Octets(fraction) | '0') ^ ('0' ^ '.'));

  // A number that does not fit gets a null field. So does a negative one with no room for its sign.
  constexpr int64_t null_or_many_places = 0xFF'FFFF'FFF8;
  const Words faults = (high_words ^ negative) | (scales_and_nulls & null_or_many_places) |
                       (magnitudes > 99'999'999) | ((magnitudes | starts) < 0);
  const Words addresses = reinterpret_cast<int64_t>(out) + Words{0, 16, 32, 48} + starts;
  const Words sizes_and_kinds = faults == 0 ? sizes | in_kind_half(FieldKind::computed)
                                            : Words{} + in_kind_half(FieldKind::null);
  store_pairs({&texts[a], &texts[b], &texts[c], &texts[d]}, addresses, sizes_and_kinds);
}

}  // namespace

[[gnu::target("avx2")]] void write_numerals_avx2(const Number* numbers, Rows rows, Field* texts,
                                                 char* out) {
  for (; rows.size() > 4; rows = rows.subspan(4), out += 4 * lane_count)
    write_four(numbers, {rows[0], rows[1], rows[2], rows[3]}, texts, out);
  if (!rows.empty()) write_four(numbers, last_four(rows), texts, out);
}

}  // namespace mrclean
#endif
