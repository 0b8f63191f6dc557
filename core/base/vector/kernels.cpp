#include "core/base/vector/kernels.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "core/base/characters.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace mrclean {
namespace {

constexpr unsigned char last_control = 0x1F;

template <bool controls>
void match_scalar(std::string_view text, char a, char b, uint64_t* masks) {
  std::fill_n(masks, mask_count(text.size()), 0);
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_control = static_cast<unsigned char>(text[i]) <= last_control;
    const bool hit = text[i] == a || text[i] == b || (controls && is_control);
    masks[i / mask_bytes] |= uint64_t{hit} << i % mask_bytes;
  }
}

size_t offsets_scalar(std::span<const uint64_t> masks, Offset* out) {
  size_t count = 0;
  for (uint32_t i = 0; i < masks.size() * mask_bytes; ++i) {
    if ((masks[i / mask_bytes] >> i % mask_bytes & 1) == 0) continue;
    out[count] = static_cast<Offset>(i);
    ++count;
  }
  return count;
}

[[gnu::always_inline]] inline size_t count_scalar(std::span<const uint64_t> masks) {
  size_t count = 0;
  for (const uint64_t mask : masks) count += static_cast<size_t>(std::popcount(mask));
  return count;
}

void ranks_scalar(std::span<const uint64_t> numbers, uint64_t* out) {
  for (const uint64_t number : numbers) {
    uint64_t rank = 0;
    for (const uint64_t other : numbers) rank += other < number ? 1 : 0;
    *out++ = rank;
  }
}

void write_no_numerals(const Number* /*numbers*/, Rows rows, Field* texts, char* /*out*/) {
  for (const Row row : rows) texts[row].kind = FieldKind::null;
}

void clear_past_end(size_t size, uint64_t* masks) {
  if (size % mask_bytes != 0) masks[size / mask_bytes] &= (uint64_t{1} << size % mask_bytes) - 1;
}

template <bool controls>
void match_baseline(std::string_view text, char a, char b, uint64_t* masks) {
  const auto first = static_cast<unsigned char>(a);
  const auto second = static_cast<unsigned char>(b);
  for (size_t i = 0; i < mask_count(text.size()); ++i) {
    uint64_t mask = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < mask_bytes; at += lane_count) {
      const auto bytes = load<Lanes>(text.data() + i * mask_bytes + at);
      LaneFlags hits = (bytes == first) | (bytes == second);
      if (controls) hits |= bytes <= last_control;
      mask |= uint64_t{lane_bits(hits)} << at;
    }
    masks[i] = mask;
  }
  clear_past_end(text.size(), masks);
}

// Writes `step` offsets at a time, needed or not, which spares most mispredicted loop exits.
template <int step>
[[gnu::always_inline]] inline size_t offsets_in_steps(std::span<const uint64_t> masks,
                                                      Offset* out) {
  size_t count = 0;
  uint32_t base = 0;
  for (uint64_t mask : masks) {
    Offset* next = out + count;
    count += static_cast<size_t>(std::popcount(mask));
    do {
#pragma GCC unroll 4
      for (int i = 0; i < step; ++i) {
        // With a mask that may be zero, the compiler would branch.
        *next++ = static_cast<Offset>(base + __builtin_ctzll(mask | uint64_t{1} << 63));
        mask &= mask - 1;
      }
    } while (mask != 0);
    base += mask_bytes;
  }
  return count;
}

#if defined(__x86_64__)

template <bool controls>
[[gnu::target("avx2")]] void match_avx2(std::string_view text, char a, char b, uint64_t* masks) {
  const __m256i first = _mm256_set1_epi8(a);
  const __m256i second = _mm256_set1_epi8(b);
  const auto* halves = reinterpret_cast<const __m256i*>(text.data());
  char* out = reinterpret_cast<char*>(masks);
  const size_t count = 2 * mask_count(text.size());
#pragma GCC unroll 4
  for (size_t half = 0; half < count; ++half) {
    const __m256i bytes = _mm256_loadu_si256(halves + half);
    __m256i hits = _mm256_cmpeq_epi8(bytes, first) | _mm256_cmpeq_epi8(bytes, second);
    if (controls) hits |= _mm256_cmpeq_epi8(bytes, bytes & _mm256_set1_epi8(last_control));
    out = store(out, _mm256_movemask_epi8(hits));
  }
  clear_past_end(text.size(), masks);
}

alignas(16) constexpr auto offsets_in_byte = [] {
  std::array<std::array<Offset, 8>, 256> all{};
  for (uint32_t byte = 0; byte < all.size(); ++byte) {
    Offset* next = all[byte].data();
    for (uint32_t rest = byte; rest != 0; rest &= rest - 1)
      *next++ = static_cast<Offset>(std::countr_zero(rest));
  }
  return all;
}();

// Unless the bits are sparse, a table gives the offsets for each byte of a mask.
[[gnu::target("avx2,bmi,popcnt")]] size_t offsets_avx2(std::span<const uint64_t> masks,
                                                       Offset* out) {
  constexpr size_t sample = 16;  // masks, from which the bits for each are estimated
  const size_t bits = count_scalar(masks.first(std::min(masks.size(), sample)));
  if (bits < sample * 3 / 4) return offsets_in_steps<1>(masks, out);
  if (bits < sample * 3 / 2) return offsets_in_steps<2>(masks, out);
  using Eight = Offset __attribute__((vector_size(16)));
  Offset* next = out;
  Eight base{};
#pragma GCC unroll 8
  for (const std::byte each : std::as_bytes(masks)) {
    const auto byte = static_cast<uint64_t>(each);
    Eight offsets;
    std::memcpy(&offsets, &offsets_in_byte[byte], sizeof offsets);
    offsets += base;
    std::memcpy(next, &offsets, sizeof offsets);
    next += std::popcount(byte);
    base += 8;
  }
  return static_cast<size_t>(next - out);
}

[[gnu::target("popcnt")]] size_t count_popcnt(std::span<const uint64_t> masks) {
  return count_scalar(masks);
}

[[gnu::target("avx2")]] void ranks_avx2(std::span<const uint64_t> numbers, uint64_t* out) {
  using Four = uint64_t __attribute__((vector_size(32)));
  for (size_t i = 0; i < numbers.size(); i += 8) {
    Four first;
    Four second;
    std::memcpy(&first, numbers.data() + i, sizeof first);
    std::memcpy(&second, numbers.data() + i + 4, sizeof second);
    Four low{};
    Four high{};
    for (const uint64_t other : numbers) {
      low -= other < first;  // a comparison that holds gives -1
      high -= other < second;
    }
    std::memcpy(out + i, &low, sizeof low);
    std::memcpy(out + i + 4, &high, sizeof high);
  }
}

// With these two kernels, jobs that mostly scan CSV take 9% to 25% less time than with AVX2.
template <bool controls>
[[gnu::target("avx512bw")]] void match_avx512(std::string_view text, char a, char b,
                                              uint64_t* masks) {
  const __m512i first = _mm512_set1_epi8(a);
  const __m512i second = _mm512_set1_epi8(b);
  for (size_t i = 0; i < mask_count(text.size()); ++i) {
    const __m512i bytes = _mm512_loadu_si512(text.data() + i * mask_bytes);
    masks[i] = _mm512_cmpeq_epi8_mask(bytes, first) | _mm512_cmpeq_epi8_mask(bytes, second);
    if (controls) masks[i] |= _mm512_cmple_epu8_mask(bytes, _mm512_set1_epi8(last_control));
  }
  clear_past_end(text.size(), masks);
}

// Compressing the numbers 0 to 63 by a mask gives its offsets, which are then widened 16 at a time.
[[gnu::target("avx512bw,avx512vbmi2,popcnt")]] size_t offsets_avx512(
    std::span<const uint64_t> masks, Offset* out) {
  const __m512i ascending = _mm512_set_epi64(
      0x3F3E3D3C3B3A3938, 0x3736353433323130, 0x2F2E2D2C2B2A2928, 0x2726252423222120,
      0x1F1E1D1C1B1A1918, 0x1716151413121110, 0x0F0E0D0C0B0A0908, 0x0706050403020100);
  constexpr __mmask16 all = 0xFFFF;
  size_t count = 0;
  __m256i base = _mm256_setzero_si256();
  for (const uint64_t mask : masks) {
    // The zeroing form would wait for its register's old value on AMD, at three times the cost.
    __m512i found = _mm512_mask_compress_epi8(ascending, mask, ascending);
    Offset* next = out + count;
    count += static_cast<size_t>(std::popcount(mask));
    do {
      const __m128i low = _mm512_maskz_extracti32x4_epi32(0xF, found, 0);
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(next), _mm256_cvtepu8_epi16(low) | base);
      found = _mm512_maskz_alignr_epi32(all, found, found, 4);
      next += 16;
    } while (next < out + count);
    base = _mm256_add_epi16(base, _mm256_set1_epi16(mask_bytes));
  }
  return count;
}

#endif

std::vector<Kernels> detect_kernels() {
  std::vector<Kernels> found{
      {"scalar", match_scalar<false>, match_scalar<true>, offsets_scalar, clear_quoted_scalar,
       count_scalar, ranks_scalar, &Stencils::read_scalar, read_numerals_scalar, write_no_numerals},
      {"baseline", match_baseline<false>, match_baseline<true>, offsets_in_steps<4>,
       clear_quoted_baseline, count_scalar, ranks_scalar, &Stencils::read_baseline,
       read_numerals_scalar, write_no_numerals}};
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return found;
  found.push_back({"avx2", match_avx2<false>, match_avx2<true>, offsets_avx2, clear_quoted_avx2,
                   count_popcnt, ranks_avx2, &Stencils::read_avx2, read_numerals_avx2,
                   write_numerals_avx2});
  if (!__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vbmi2")) return found;
  found.push_back({"avx512", match_avx512<false>, match_avx512<true>, offsets_avx512,
                   clear_quoted_avx512, count_popcnt, ranks_avx2, &Stencils::read_avx2,
                   read_numerals_avx2, write_numerals_avx2});
#endif
  return found;
}

}  // namespace

std::span<const Kernels> all_kernels() {
  static const std::vector<Kernels> found = detect_kernels();
  return found;
}

size_t count_bytes(std::string_view text, char a, char b, decltype(Kernels::match) match) {
  constexpr size_t window_size = 16384;
  std::array<uint64_t, window_size / mask_bytes> masks;
  const Kernels& scan = kernels();
  size_t count = 0;
  for (size_t at = 0; at < text.size(); at += window_size) {
    const std::string_view window = text.substr(at, window_size);
    match(window, a, b, masks.data());
    count += scan.count(std::span(masks).first(mask_count(window.size())));
  }
  return count;
}

}  // namespace mrclean
