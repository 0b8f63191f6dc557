#include <algorithm>
#include <array>
#include <bit>

#include "core/base/text.h"
#include "core/base/vector/kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace mrclean {

void read_numerals_scalar(const Field* texts, Rows rows, Numeral* out) {
  for (const Row row : rows) {
    std::string_view text = texts[row].text();
    Numeral numeral{0, 0, text.size() <= lane_count};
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
    out[row] = {negative ? -numeral.digits : numeral.digits, numeral.places,
                numeral.is_valid && text.size() > has_mark};
  }
}

#if defined(__x86_64__)
namespace {

// By size and the place of the mark, which is the size if there is none: the shuffle that moves
// the other bytes to the last lanes, and clears the rest.
constexpr auto shuffles = [] {
  std::array<std::array<std::array<int8_t, lane_count>, lane_count + 1>, lane_count + 1> all{};
  for (int size = 0; size <= 16; ++size) {
    for (int mark = 0; mark <= size; ++mark) {
      for (int lane = 15, from = size - 1; lane >= 0; --lane, --from)
        all[size][mark][lane] = static_cast<int8_t>(from -= from == mark);
    }
  }
  return all;
}();

using Words = uint64_t __attribute__((vector_size(32)));
using Octets = unsigned char __attribute__((vector_size(32)));

// Four texts at once, each in a word. Returns false if one is too long for that.
[[gnu::target("avx2")]] bool read_four_short(const Field* texts, const Row* rows, Numeral* out) {
  constexpr uint64_t ones = 0x0101010101010101;
  const Field &a = texts[rows[0]], &b = texts[rows[1]], &c = texts[rows[2]], &d = texts[rows[3]];
  if (std::max({a.size, b.size, c.size, d.size}) > sizeof(uint64_t)) return false;
  const Words starts{load<uint64_t>(a.data), load<uint64_t>(b.data), load<uint64_t>(c.data),
                     load<uint64_t>(d.data)};
  const auto size_and_kind = [](const Field& field) {
    return field.size | uint64_t{static_cast<uint32_t>(field.kind)} << 32;
  };
  const Words facts{size_and_kind(a), size_and_kind(b), size_and_kind(c), size_and_kind(d)};
  const Words marks = facts >> 32 == static_cast<uint64_t>(FieldKind::comma_text)
                          ? Words{} + ',' * ones
                          : Words{} + '.' * ones;
  const auto negative = Words((starts & 0xFF) == '-');
  const auto has_sign = Words((starts & 0xFF) == '+') | negative;

  // Each text is moved to the end of its word. The masks are of whole bytes.
  const Words shift = 64 - ((facts & 0xFF) << 3);
  const auto bytes = Octets(_mm256_sllv_epi64(__m256i(starts), __m256i(shift)));
  const auto after_sign =
      Words(_mm256_sllv_epi64(__m256i(~Words{}), __m256i(shift + (has_sign & 8))));
  const Words are_digits = Words(bytes - '0' <= 9) & after_sign;
  const Words are_marks = Words(bytes == Octets(marks)) & after_sign;
  const Words mark = are_marks & ones;
  const auto has_mark = Words(mark != 0);
  const Words before_mark = (mark - 1) & has_mark;
  const Words values = Words(bytes - '0') & are_digits;
  const Words digits = (values & before_mark) << 8 | (values & ~before_mark);

  const __m256i twos = _mm256_maddubs_epi16(__m256i(digits), _mm256_set1_epi16(1 << 8 | 10));
  const __m256i fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100));
  const auto magnitudes = Words(
      _mm256_madd_epi16(_mm256_packus_epi32(fours, fours), _mm256_set1_epi32(1 << 16 | 10000)));
  const Words numbers =
      (Words(_mm256_unpacklo_epi32(__m256i(magnitudes), __m256i{})) ^ negative) - negative;
  const auto places =
      Words(_mm256_sad_epu8(__m256i(are_digits & ~before_mark & has_mark & ones), __m256i{}));
  const Words faults = (after_sign & ~are_digits & ~are_marks) | (mark & (mark - 1));
  const Words rests = places | (Words((faults == 0) & (are_digits != 0)) & uint64_t{1} << 32);
  static_assert(sizeof(Numeral) == 16 && offsetof(Numeral, is_valid) == 12);
  using Pair = uint64_t __attribute__((vector_size(16)));
#pragma GCC unroll 4
  for (size_t i = 0; i < 4; ++i)
    store(reinterpret_cast<char*>(&out[rows[i]]), Pair{numbers[i], rests[i]});
  return true;
}

}  // namespace

[[gnu::target("avx2,bmi,bmi2")]] void read_numerals_avx2(const Field* texts, Rows rows,
                                                         Numeral* out) {
  while (rows.size() >= 4 && read_four_short(texts, rows.data(), out)) rows = rows.subspan(4);
  for (const Row row : rows) {
    const Field field = texts[row];
    const uint32_t size = std::min<uint32_t>(field.size, lane_count);
    const Lanes values = load<Lanes>(field.data) - '0';
    const LaneFlags are_digits = values <= 9;
    const uint32_t sign_size = is_sign(*field.data);
    const uint32_t others = _bzhi_u32(~(lane_bits(are_digits) | sign_size), size);
    const uint32_t mark = _tzcnt_u32(others | 1U << size);
    const uint32_t mark_size = others != 0;

    const __m128i digits = _mm_shuffle_epi8(std::bit_cast<__m128i>(values & are_digits),
                                            std::bit_cast<__m128i>(shuffles[size][mark]));
    const __m128i twos = _mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10));
    const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
    const __m128i eights =
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000));
    const int64_t halves = _mm_cvtsi128_si64(eights);
    const int64_t magnitude = (halves & 0xFFFFFFFF) * 100'000'000 + (halves >> 32);
    const int64_t negative = *field.data == '-';

    const bool only_mark =
        (others & ~(uint32_t{field.data[mark] == field.decimal_mark()} << mark)) == 0;
    out[row] = {
        (magnitude ^ -negative) + negative, static_cast<int32_t>(size - mark - mark_size),
        static_cast<bool>(only_mark & (size > sign_size + mark_size) & (size == field.size))};
  }
}
#endif

}  // namespace mrclean
