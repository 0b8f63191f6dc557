#include <algorithm>
#include <array>
#include <bit>

#include "core/base/text.h"
#include "core/base/vector/kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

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

}  // namespace

[[gnu::target("avx2,bmi,bmi2")]] void read_numerals_avx2(const Field* texts, Rows rows,
                                                         Numeral* out) {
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
