// Reading short numbers a column at a time. The AVX2 code takes four texts at once, in two pairs,
// with one text in each half of a vector. Each step is shown for -12.5:
//
//   1. The text is moved to the end of its half, less '0'.     0 ... 0 0 - 1 2 . 5
//   2. The bytes that are no digits add up to a score, which tells whether the text is valid and
//      how many places it has.
//   3. The digits before the mark move up to close its gap.    0 ... 0 0 0 0 1 2 5
//   4. Neighbours are multiplied and added, into twos, fours, eights and the whole.   125
//
// read_numerals_scalar is the plain twin.

#include <cstddef>

#include "core/base/text.h"
#include "core/base/vector/four_rows.h"
#include "core/base/vector/kernels.h"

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
        is_valid &= c == texts[row].decimal_mark() && !has_mark;
        has_mark = true;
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

using namespace four_rows;

// In a score, a mark counts as one_mark plus the places after it. Any other byte that is no digit
// counts as `stray`, and whatever stands last as twice that more. So two marks also reach `stray`,
// and a text is valid if its score, less that of a leading sign, stays under it.
constexpr signed char one_mark = 16;
constexpr signed char stray = 32;

// Two texts after step 3, and part of step 4.
struct TextPair {
  Words fields;   // the sizes and kinds are in the odd words
  Words starts;   // the first bytes of the texts are in the even words
  Words scores;   // in both words of a half
  __m256i fours;  // the value of each four digits
};

// Within each half, byte i becomes the byte at places[i], or zero if that is negative.
[[gnu::target("avx2")]] Octets shuffle(Octets bytes, Octets places) {
  return Octets(_mm256_shuffle_epi8(__m256i(bytes), __m256i(places)));
}

[[gnu::target("avx2")]] Octets blend(Octets mask, Octets yes, Octets no) {
  return Octets(_mm256_blendv_epi8(__m256i(no), __m256i(yes), __m256i(mask)));
}

[[gnu::target("avx2"), gnu::always_inline]] inline TextPair read_pair(const Field& a,
                                                                      const Field& b) {
  // How many bytes of its half follow each byte.
  constexpr Octets after{15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0,
                         15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
  const Octets place = 15 - after;
  const Octets fields = load_halves(&a, &b);
  const Octets sizes = shuffle(fields, Octets{} + static_cast<signed char>(offsetof(Field, size)));
  const Octets kinds = shuffle(fields, Octets{} + static_cast<signed char>(offsetof(Field, kind)));
  const Octets is_comma_kind = place == static_cast<signed char>(FieldKind::comma_text);
  const Octets marks_by_kind = '.' - '0' + (is_comma_kind & (',' - '.'));

  // Step 1. The places before the text are negative, and so give zeros.
  const Octets starts = load_halves(a.data, b.data);
  const auto less_zero = Octets(_mm256_sub_epi8(__m256i(starts), _mm256_set1_epi8('0')));
  const Octets values = shuffle(less_zero, sizes + ~after);

  // Step 2. The sum of absolute differences from zero adds up the bytes of each word.
  const Octets are_digits = Octets(_mm256_subs_epu8(__m256i(values), _mm256_set1_epi8(9))) == 0;
  const Octets are_marks = values == shuffle(marks_by_kind, kinds);
  const Octets if_last = (after == 0) & 2 * stray;
  const Octets terms = blend(are_marks, after + one_mark + if_last, stray + if_last) & ~are_digits;
  const auto word_sums = Words(_mm256_sad_epu8(__m256i(terms), __m256i{}));
  const Words scores = word_sums + __builtin_shufflevector(word_sums, word_sums, 1, 0, 3, 2);

  // Step 3. A text without a mark gets 16 places, so that none of its digits moves.
  const Octets places = (shuffle(Octets(scores), Octets{}) & (stray - 1)) ^ one_mark;
  const Octets digits = values & are_digits;
  const Octets is_not_in_fraction = places - after - 1;  // by its sign
  const Octets closed = blend(is_not_in_fraction, shuffle(digits, place - 1), digits);

  const __m256i twos = _mm256_maddubs_epi16(__m256i(closed), _mm256_set1_epi16(1 << 8 | 10));
  const __m256i fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100));
  return {Words(fields), Words(starts), scores, fours};
}

// Returns a mask of the texts that tell which the mark is.
[[gnu::target("avx2"), gnu::always_inline]] inline Words read_four(const Field* texts,
                                                                   FourRows rows, Number* out) {
  const auto [a, b, c, d] = rows;
  const TextPair even = read_pair(texts[a], texts[c]);
  const TextPair odd = read_pair(texts[b], texts[d]);

  // The rest of step 4. From here on, each text has one word, in the order a, b, c, d.
  const __m256i eights = _mm256_madd_epi16(_mm256_packus_epi32(even.fours, odd.fours),
                                           _mm256_set1_epi32(1 << 16 | 10000));
  const Words magnitudes = Words(_mm256_mul_epu32(eights, _mm256_set1_epi64x(100'000'000))) +
                           Words(_mm256_srli_epi64(eights, 32));
  const Words leads = __builtin_shufflevector(even.starts, odd.starts, 0, 4, 2, 6) & 0xFF;
  const Words sizes_and_kinds = __builtin_shufflevector(even.fields, odd.fields, 1, 5, 3, 7);
  const Words negative = leads == '-';
  const Words sign_scores = (negative | (leads == '+')) & stray;
  const Words scores = __builtin_shufflevector(even.scores, odd.scores, 0, 4, 2, 6) - sign_scores;

  // A size from 1 to 16 leaves none of these bits.
  const Words size_faults = (sizes_and_kinds - 1) & (UINT32_MAX - (lane_count - 1));
  const Words is_valid = (size_faults | (scores & -stray)) == 0;
  const Words mantissas = (magnitudes ^ negative) - negative;
  const Words scales_and_nulls = (scores & (one_mark - 1)) | (~is_valid & int64_t{1} << 32);
  store_pairs({&out[a], &out[b], &out[c], &out[d]}, mantissas, mantissas < 0);
  store_pairs({&out[a].value.scale, &out[b].value.scale, &out[c].value.scale, &out[d].value.scale},
              scales_and_nulls, scales_and_nulls);

  const Words could_be_grouped =
      (scores == one_mark + 3) & (magnitudes > 999) & ~(magnitudes > 999'999);
  const Words is_no_string = sizes_and_kinds >= int64_t{static_cast<int32_t>(FieldKind::literal)}
                                                    << 32;
  return is_valid & ~((scores == 0) | could_be_grouped | is_no_string);
}

}  // namespace

[[gnu::target("avx2")]] uint32_t read_numerals_avx2(const Field* texts, Rows rows,
                                                    Number* numbers) {
  Words telling{};  // a mask is -1, so subtracting it counts
  for (; rows.size() > 4; rows = rows.subspan(4))
    telling -= read_four(texts, {rows[0], rows[1], rows[2], rows[3]}, numbers);
  if (!rows.empty())
    telling -= read_four(texts, last_four(rows), numbers) & (Words{0, 1, 2, 3} < std::ssize(rows));
  return static_cast<uint32_t>(telling[0] + telling[1] + telling[2] + telling[3]);
}

#endif

}  // namespace mrclean
