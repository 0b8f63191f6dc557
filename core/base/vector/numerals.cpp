#include <cstddef>

#include "core/base/text.h"
#include "core/base/vector/kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace mrclean {

void read_numerals_scalar(const Field* texts, Rows rows, Numeral* out) {
  for (const Row row : rows) {
    std::string_view text = texts[row].text();
    Numeral numeral{0, 0, text.size() <= lane_count && !text.empty() && is_digit(text.back()),
                    false};
    const bool negative = text.starts_with('-');
    if (!text.empty() && is_sign(text.front())) text.remove_prefix(1);
    bool has_mark = false;
    for (const char c : text.substr(0, lane_count)) {
      numeral.places += has_mark;
      if (is_digit(c)) {
        numeral.digits = numeral.digits * 10 + (c - '0');
      } else {
        numeral.is_valid &= c == texts[row].decimal_mark() && !std::exchange(has_mark, true);
      }
    }
    const bool could_be_grouped =
        numeral.places == 3 && numeral.digits >= 1000 && numeral.digits < 1'000'000;
    numeral.tells_mark = has_mark && !could_be_grouped && texts[row].is_string();
    if (negative) numeral.digits = -numeral.digits;
    out[row] = numeral;
  }
}

#if defined(__x86_64__)
namespace {

// Two texts, one in each half; or four, one in each word. The masks are of whole bytes.
using Octets = signed char __attribute__((vector_size(32)));
using Words = int64_t __attribute__((vector_size(32)));
using Quads = int32_t __attribute__((vector_size(32)));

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

[[gnu::target("avx2"), gnu::always_inline]] inline Pair read_pair(const Field& a, const Field& b) {
  constexpr Octets after{15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0,
                         15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
  const Octets if_last = (after == 0) & 2 * stray;
  const Octets marks_by_kind =
      '.' - '0' + ((15 - after == static_cast<signed char>(FieldKind::comma_text)) & (',' - '.'));
  static_assert(offsetof(Field, size) == 8 && offsetof(Field, kind) == 12);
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

[[gnu::target("avx2"), gnu::always_inline]] inline void read_four(const Field* texts, Row a, Row b,
                                                                  Row c, Row d, Numeral* out) {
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
  const auto is_other = Words(Quads(fields) > static_cast<int32_t>(FieldKind::clock_text));
  static_assert(offsetof(Numeral, is_valid) == 12 && offsetof(Numeral, tells_mark) == 13);
  const Words rests = (scores & (one_mark - 1)) | (is_valid & int64_t{1} << 32) |
                      (~((scores == 0) | could_be_grouped | is_other) & int64_t{1} << 40);
  const auto numbers = __m256i((magnitudes ^ negative) - negative);
  const auto place = [=](Row row) { return reinterpret_cast<__m128i_u*>(&out[row]); };
  _mm256_storeu2_m128i(place(c), place(a), _mm256_unpacklo_epi64(numbers, __m256i(rests)));
  _mm256_storeu2_m128i(place(d), place(b), _mm256_unpackhi_epi64(numbers, __m256i(rests)));
}

}  // namespace

[[gnu::target("avx2")]] void read_numerals_avx2(const Field* texts, Rows rows, Numeral* out) {
  for (; rows.size() > 4; rows = rows.subspan(4))
    read_four(texts, rows[0], rows[1], rows[2], rows[3], out);
  // Of the last few, some may be read twice.
  if (!rows.empty())
    read_four(texts, rows[0], rows[(rows.size() - 1) / 2], rows[rows.size() / 2], rows.back(), out);
}
#endif

}  // namespace mrclean
