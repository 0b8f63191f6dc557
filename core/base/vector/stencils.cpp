// A text's shape is the text with 0 for each digit, such as 0000-00-00. A stencil holds one shape,
// and for each lane the byte of the text that goes there. The stencil for a text is found in a hash
// table, by where the text has digits and by its size, and one shuffle then moves all the digits.

#include "core/base/vector/stencils.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "core/base/text.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace mrclean {
namespace {

constexpr uint8_t no_pick = 0x80;

Lanes pick(Lanes bytes, const uint8_t* picks) {
#if defined(__aarch64__)
  return vqtbl1q_u8(bytes, vld1q_u8(picks));
#else
  Lanes picked{};
  for (size_t lane = 0; lane < lane_count; ++lane) {
    picked[lane] = picks[lane] == no_pick ? 0 : bytes[picks[lane]];
  }
  return picked;
#endif
}

}  // namespace

// Stencil 0 ends every bucket, and gives sixteen nines.
Stencils::Stencil Stencils::unknown_shape() {
  Stencil stencil;
  stencil.picks.fill(no_pick);
  stencil.rest += 9;
  return stencil;
}

size_t Stencils::bucket_of(uint32_t digit_bits, uint32_t size) {
  constexpr uint32_t golden_ratio = 0x9E3779B1;  // of 2^32, as in Fibonacci hashing
  return (digit_bits | 1U << size) * golden_ratio >> (32 - bucket_bits);
}

void Stencils::add(std::string_view pattern, Lanes rest) {
  assert(pattern.size() < reach && stencils_.size() <= UINT16_MAX);
  Stencil stencil = unknown_shape();
  stencil.rest = rest;
  stencil.size = static_cast<uint32_t>(pattern.size());
  uint32_t digit_bits = 0;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const auto lane = static_cast<size_t>(pattern[at] - 'a');
    stencil.shape.at(at) = lane < lane_count ? '0' : pattern[at];
    if (lane >= lane_count) continue;
    stencil.picks[at / lane_count * lane_count + lane] = at % lane_count;
    digit_bits |= 1U << at;
  }
  // The newest comes first in its bucket.
  uint16_t& bucket = buckets_[bucket_of(digit_bits, stencil.size)];
  stencil.next = bucket;
  bucket = static_cast<uint16_t>(stencils_.size());
  stencils_.push_back(stencil);
}

template <typename Differences>
[[gnu::always_inline]] inline const Stencils::Stencil& Stencils::find(
    uint32_t digit_bits, uint32_t size, Differences differences) const {
  if (size >= reach) return stencils_.front();
  const uint32_t inside = (1U << size) - 1;
  for (size_t at = buckets_[bucket_of(digit_bits & inside, size)];; at = stencils_[at].next) {
    const Stencil& stencil = stencils_[at];
    if ((stencil.size == size && (differences(stencil) & inside) == 0) || at == 0) return stencil;
  }
}

Lanes Stencils::scalar_digits(Field text) const {
  const auto shape_of = [](char c) { return is_digit(c) ? '0' : c; };
  const auto found = std::ranges::find_if(stencils_, [&](const Stencil& stencil) {
    const std::string_view shape(stencil.shape.data(), stencil.size);
    return std::ranges::equal(text.text(), shape, {}, shape_of);
  });
  const Stencil& stencil = found == stencils_.end() ? stencils_.front() : *found;
  Lanes digits = stencil.rest;
  for (size_t i = 0; i < reach; ++i) {
    if (stencil.picks[i] == no_pick) continue;
    digits[i % lane_count] = text.data[i / lane_count * lane_count + stencil.picks[i]] - '0';
  }
  return digits;
}

Lanes Stencils::baseline_digits(Field text) const {
  std::array<Lanes, 2> values;
  std::array<Lanes, 2> shape;
  uint32_t digit_bits = 0;
  for (size_t half = 0; half < 2; ++half) {
    const auto bytes = load<Lanes>(text.data + half * lane_count);
    const LaneFlags are_digits = bytes - '0' <= 9;
    values[half] = (bytes - '0') & std::bit_cast<Lanes>(are_digits);
    shape[half] = bytes - values[half];
    digit_bits |= lane_bits(are_digits) << half * lane_count;
  }
  const Stencil& stencil = find(digit_bits, text.size, [&](const Stencil& other) {
    return lane_bits(shape[0] != load<Lanes>(other.shape.data())) |
           lane_bits(shape[1] != load<Lanes>(&other.shape[lane_count])) << lane_count;
  });
  return pick(values[0], stencil.picks.data()) | pick(values[1], &stencil.picks[lane_count]) |
         stencil.rest;
}

#if defined(__x86_64__)

[[gnu::target("avx2,bmi2")]] void Stencils::read_avx2(const Field* texts, Rows rows,
                                                      Lanes* digits) const {
  const __m256i zeros = _mm256_set1_epi8('0');
  const __m256i nines = _mm256_set1_epi8(9);
  for (const uint32_t row : rows) {
    const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(texts[row].data));
    const __m256i values = _mm256_sub_epi8(bytes, zeros);
    const __m256i are_digits = _mm256_cmpeq_epi8(_mm256_min_epu8(values, nines), values);
    const __m256i shape = _mm256_blendv_epi8(bytes, zeros, are_digits);
    const auto differences = [&](const Stencil& other) __attribute__((target("avx2"))) {
      const __m256i same =
          _mm256_cmpeq_epi8(shape, *reinterpret_cast<const __m256i*>(&other.shape));
      return ~static_cast<uint32_t>(_mm256_movemask_epi8(same));
    };
    const Stencil& stencil =
        find(static_cast<uint32_t>(_mm256_movemask_epi8(are_digits)), texts[row].size, differences);
    const __m256i picked =
        _mm256_shuffle_epi8(values, *reinterpret_cast<const __m256i*>(&stencil.picks));
    const __m128i both = _mm256_castsi256_si128(picked) | _mm256_extracti128_si256(picked, 1);
    digits[row] = std::bit_cast<Lanes>(both) | stencil.rest;
  }
}

#endif

void Stencils::read_scalar(const Field* texts, Rows rows, Lanes* digits) const {
  for (const Row row : rows) digits[row] = scalar_digits(texts[row]);
}

void Stencils::read_baseline(const Field* texts, Rows rows, Lanes* digits) const {
  for (const Row row : rows) digits[row] = baseline_digits(texts[row]);
}

}  // namespace mrclean
