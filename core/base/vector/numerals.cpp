#include <cstddef>

#include "core/base/text.h"
#include "core/base/vector/kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace mrclean {

uint32_t read_numerals_scalar(const Field* texts, Rows rows, Number* numbers) {
  uint32_t telling = 0;
  for (const Row row : rows) {
    std::string_view text = texts[row].text();
    bool is_valid = text.size() <= lane_count && !text.empty() && is_digit(text.back());
    const bool negative = text.starts_with('-');
    if (!text.empty() && is_sign(text.front())) text.remove_prefix(1);
    int64_t digits = 0;
    int32_t places = 0;
    bool has_mark = false;
    for (const char c : text.substr(0, lane_count)) {
      places += has_mark;
      if (is_digit(c)) {
        digits = digits * 10 + (c - '0');
      } else {
        is_valid &= c == texts[row].decimal_mark() && !std::exchange(has_mark, true);
      }
    }
    const bool could_be_grouped = places == 3 && digits >= 1000 && digits < 1'000'000;
    telling += is_valid && has_mark && !could_be_grouped && texts[row].is_string();
    numbers[row] = {{negative ? -digits : digits, places}, !is_valid};
  }
  return telling;
}

#if defined(__x86_64__)
namespace {

// Two texts, one in each half; or four, one in each word. The masks are of whole bytes.
using Octets = signed char __attribute__((vector_size(32)));
using Words = int64_t __attribute__((vector_size(32)));
using Quads = int32_t __attribute__((vector_size(32)));
using Shorts = int16_t __attribute__((vector_size(32)));
using FourRows = std::array<Row, 4>;

// A Number is the two words of its mantissa, a word with its scale and `null`, and a spare word.
static_assert(offsetof(Decimal, scale) == 16 && offsetof(Number, null) == 20);
static_assert(offsetof(Field, size) == 8 && offsetof(Field, kind) == 12);

// The bytes that are no digits add up to a score. A mark counts as one_mark and the places after
// it. Any other byte counts as `stray`, and whatever stands last as more.
constexpr signed char one_mark = 16;
constexpr signed char stray = 32;

struct Pair {
  Words fields;   // the sizes and kinds are in the odd words
  Words starts;   // of the texts, in the even words
  Words scores;   // in both words of a half
  __m256i fours;  // the value of each four digits
};

[[gnu::target("avx2")]] Octets shuffle(Octets bytes, Octets places) {
  return Octets(_mm256_shuffle_epi8(__m256i(bytes), __m256i(places)));
}

[[gnu::target("avx2")]] Octets blend(Octets mask, Octets yes, Octets no) {
  return Octets(_mm256_blendv_epi8(__m256i(no), __m256i(yes), __m256i(mask)));
}

[[gnu::target("avx2")]] Octets load_halves(const void* low, const void* high) {
  return Octets(
      _mm256_loadu2_m128i(static_cast<const __m128i_u*>(high), static_cast<const __m128i_u*>(low)));
}

// Of the first four rows, of which the last stands in for those that are missing.
FourRows last_four(Rows rows) {
  return {rows[0], rows[std::min<size_t>(1, rows.size() - 1)],
          rows[std::min<size_t>(2, rows.size() - 1)], rows.back()};
}

// Stores a word of `first` and a word of `second` at each of four places.
[[gnu::target("avx2")]] void store_pairs(std::array<void*, 4> places, Words first, Words second) {
  const auto at = [&](size_t i) { return static_cast<__m128i_u*>(places[i]); };
  _mm256_storeu2_m128i(at(2), at(0), _mm256_unpacklo_epi64(__m256i(first), __m256i(second)));
  _mm256_storeu2_m128i(at(3), at(1), _mm256_unpackhi_epi64(__m256i(first), __m256i(second)));
}

[[gnu::target("avx2"), gnu::always_inline]] inline Pair read_pair(const Field& a, const Field& b) {
  constexpr Octets after{15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0,
                         15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
  const Octets if_last = (after == 0) & 2 * stray;
  const Octets marks_by_kind =
      '.' - '0' + ((15 - after == static_cast<signed char>(FieldKind::comma_text)) & (',' - '.'));
  const Octets fields = load_halves(&a, &b);
  const Octets starts = load_halves(a.data, b.data);

  // Each text is moved to the end of its half, behind zeros.
  const Octets values = shuffle(Octets(_mm256_sub_epi8(__m256i(starts), _mm256_set1_epi8('0'))),
                                shuffle(fields, Octets{} + 8) + ~after);
  const Octets are_digits = Octets(_mm256_subs_epu8(__m256i(values), _mm256_set1_epi8(9))) == 0;
  const Octets are_marks = values == shuffle(marks_by_kind, shuffle(fields, Octets{} + 12));
  const Octets terms = blend(are_marks, after + one_mark + if_last, stray + if_last) & ~are_digits;
  const auto halves = Words(_mm256_sad_epu8(__m256i(terms), __m256i{}));
  const Words scores = halves + __builtin_shufflevector(halves, halves, 1, 0, 3, 2);

  // The digits before the mark close the gap. Without a mark, there are 16 places.
  const Octets places = (shuffle(Octets(scores), Octets{}) & (stray - 1)) ^ one_mark;
  const Octets digits = values & are_digits;
  const Octets closed = blend(places - after - 1, shuffle(digits, 14 - after), digits);
  const __m256i twos = _mm256_maddubs_epi16(__m256i(closed), _mm256_set1_epi16(1 << 8 | 10));
  return {Words(fields), Words(starts), scores,
          _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100))};
}

// Returns a mask of those that tell the mark.
[[gnu::target("avx2"), gnu::always_inline]] inline Words read_four(const Field* texts,
                                                                   FourRows rows, Number* out) {
  const auto [a, b, c, d] = rows;
  const Pair even = read_pair(texts[a], texts[c]);
  const Pair odd = read_pair(texts[b], texts[d]);
  const __m256i eights = _mm256_madd_epi16(_mm256_packus_epi32(even.fours, odd.fours),
                                           _mm256_set1_epi32(1 << 16 | 10000));
  const Words magnitudes = Words(_mm256_mul_epu32(eights, _mm256_set1_epi64x(100'000'000))) +
                           Words(_mm256_srli_epi64(eights, 32));
  const Words leads = __builtin_shufflevector(even.starts, odd.starts, 0, 4, 2, 6) & 0xFF;
  const Words fields = __builtin_shufflevector(even.fields, odd.fields, 1, 5, 3, 7);
  const Words negative = leads == '-';
  const Words scores = __builtin_shufflevector(even.scores, odd.scores, 0, 4, 2, 6) -
                       ((negative | (leads == '+')) & stray);
  const Words size_faults = (fields - 1) & (UINT32_MAX - (lane_count - 1));
  const Words is_valid = (size_faults | (scores & -stray)) == 0;
  const Words could_be_grouped =
      (scores == one_mark + 3) & (magnitudes > 999) & ~(magnitudes > 999'999);
  const Words is_other = fields >= int64_t{static_cast<int32_t>(FieldKind::literal)} << 32;
  const Words numbers = (magnitudes ^ negative) - negative;
  store_pairs({&out[a], &out[b], &out[c], &out[d]}, numbers, numbers < 0);
  const Words rests = (scores & (one_mark - 1)) | (~is_valid & int64_t{1} << 32);
  store_pairs({&out[a].value.scale, &out[b].value.scale, &out[c].value.scale, &out[d].value.scale},
              rests, rests);
  return is_valid & ~((scores == 0) | could_be_grouped | is_other);
}

// Of values under 10^8, a digit in each byte. Each step divides all parts at once, by multiplying.
[[gnu::target("avx2"), gnu::always_inline]] inline Words digits_of(Words values) {
  const auto high =
      _mm256_srli_epi64(_mm256_mul_epu32(__m256i(values), _mm256_set1_epi64x(109'951'163)), 40);
  const auto low = values - Words(_mm256_mul_epu32(high, _mm256_set1_epi64x(10000)));
  const auto fours = Shorts(Words(high) | low << 32);
  const auto hundreds = Shorts(_mm256_mulhi_epu16(__m256i(fours), _mm256_set1_epi16(5243))) >> 3;
  const auto pairs = hundreds | Shorts(Quads(fours - hundreds * 100) << 16);
  const auto tens = Shorts(_mm256_mulhi_epu16(__m256i(pairs), _mm256_set1_epi16(6554)));
  return Words(tens | (pairs - tens * 10) << 8);
}

[[gnu::target("avx2")]] Words count_set_bytes(Octets mask) {
  return Words(_mm256_sad_epu8(__m256i(mask & 1), __m256i{}));
}

// Takes numbers of up to 7 places and 8 digits. Each gets two words, of which its text is a part:
//
//   | - - - - - - 1 2 | . 5 0 0 0 0 0 0 |
[[gnu::target("avx2"), gnu::always_inline]] inline void write_four(const Number* numbers,
                                                                   FourRows rows, Field* texts,
                                                                   char* out) {
  using Bits = uint64_t __attribute__((vector_size(32)));
  const auto [a, b, c, d] = rows;
  const auto even = Words(load_halves(&numbers[a], &numbers[c]));
  const auto odd = Words(load_halves(&numbers[b], &numbers[d]));
  const Words mantissas = __builtin_shufflevector(even, odd, 0, 4, 2, 6);
  const Words negative = mantissas < 0;
  const Words magnitudes = Words(Bits(mantissas ^ negative) - Bits(negative));
  const Words rests = __builtin_shufflevector(
      Words(load_halves(&numbers[a].value.scale, &numbers[c].value.scale)),
      Words(load_halves(&numbers[b].value.scale, &numbers[d].value.scale)), 0, 4, 2, 6);
  const auto digits = Bits(digits_of(magnitudes));
  const auto shifts = Bits(rests & 7) << 3;
  const Bits whole = digits << shifts;
  const Bits fraction = digits >> (56 - shifts) & ~uint64_t{0xFF};

  const Bits kept = whole | uint64_t{1} << 56;
  const Octets leading_zeros = Octets((kept - 1) & ~kept) < 0;
  const Words starts = count_set_bytes(leading_zeros) + negative;
  Bits to_last_digit = fraction | fraction >> 8;
  to_last_digit |= to_last_digit >> 16;
  to_last_digit |= to_last_digit >> 32;
  const Words sizes = 8 - starts + count_set_bytes(Octets(to_last_digit) > 0);
  store_pairs({out, out + 16, out + 32, out + 48},
              Words((Octets(whole) | '0') + (leading_zeros & ('-' - '0'))),
              Words(Octets(fraction) | '0') ^ ('0' ^ '.'));

  constexpr int64_t null_or_many_places = 0xFF'FFFF'FFF8;
  const Words faults = (__builtin_shufflevector(even, odd, 1, 5, 3, 7) ^ negative) |
                       (rests & null_or_many_places) | (magnitudes > 99'999'999) |
                       ((magnitudes | starts) < 0);
  constexpr auto kind_word = [](FieldKind kind) {
    return int64_t{static_cast<int32_t>(kind)} << 32;
  };
  store_pairs(
      {&texts[a], &texts[b], &texts[c], &texts[d]},
      reinterpret_cast<int64_t>(out) + Words{0, 16, 32, 48} + starts,
      faults == 0 ? sizes | kind_word(FieldKind::computed) : Words{} + kind_word(FieldKind::null));
}

}  // namespace

[[gnu::target("avx2")]] uint32_t read_numerals_avx2(const Field* texts, Rows rows,
                                                    Number* numbers) {
  Words telling{};
  for (; rows.size() > 4; rows = rows.subspan(4))
    telling -= read_four(texts, {rows[0], rows[1], rows[2], rows[3]}, numbers);
  if (!rows.empty())
    telling -= read_four(texts, last_four(rows), numbers) & (Words{0, 1, 2, 3} < std::ssize(rows));
  return static_cast<uint32_t>(telling[0] + telling[1] + telling[2] + telling[3]);
}

[[gnu::target("avx2")]] void write_numerals_avx2(const Number* numbers, Rows rows, Field* texts,
                                                 char* out) {
  for (; rows.size() > 4; rows = rows.subspan(4), out += 4 * lane_count)
    write_four(numbers, {rows[0], rows[1], rows[2], rows[3]}, texts, out);
  if (!rows.empty()) write_four(numbers, last_four(rows), texts, out);
}
#endif

}  // namespace mrclean
