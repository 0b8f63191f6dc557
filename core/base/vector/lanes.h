#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/text.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

// Sixteen bytes at a time with the platform's baseline (SSE2, NEON), for work on single fields.
// All text here must be padded.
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

// Most fields end within this many bytes, so a branch on that is predictable.
inline constexpr size_t usual_field_reach = 2 * lane_count;

// Bit i says whether `matches`, which takes Lanes and gives LaneFlags, holds for byte i. It looks
// at usual_field_reach bytes.
template <typename Matches>
uint32_t matching_bytes(const char* text, Matches matches) {
  return lane_bits(matches(load<Lanes>(text))) | lane_bits(matches(load<Lanes>(text + lane_count)))
                                                     << lane_count;
}

// The offset of the first byte that `matches`, or at least text.size().
template <typename Matches>
size_t find_first(std::string_view text, Matches matches) {
  for (size_t at = 0;; at += usual_field_reach) {
    const uint32_t bits = matching_bytes(text.data() + at, matches);
    if (bits != 0 || at + usual_field_reach >= text.size()) {
      return at + static_cast<size_t>(__builtin_ctzll(bits | uint64_t{1} << usual_field_reach));
    }
  }
}

// As trim, with no branch on the number of spaces. Blank text gives an empty view at its end.
inline std::string_view trim_padded(std::string_view text) {
  if (text.size() > usual_field_reach) return trim(text);
  const uint64_t past_end = uint64_t{1} << text.size();
  const auto are_spaces = [](Lanes bytes) { return (bytes == ' ') | (bytes == '\t'); };
  const uint64_t kept = ~uint64_t{matching_bytes(text.data(), are_spaces)} & (past_end - 1);
  const auto start = static_cast<size_t>(__builtin_ctzll(kept | past_end));
  const size_t end = kept == 0 ? start : static_cast<size_t>(std::bit_width(kept));
  return {text.data() + start, end - start};
}

// The bits of the first `count` lanes. Without BMI2, a table is quicker than a shift.
inline uint32_t first_lanes(size_t count) {
  static constexpr auto masks = [] {
    std::array<uint16_t, lane_count + 1> all{};
    for (size_t size = 0; size < all.size(); ++size)
      all[size] = static_cast<uint16_t>((1U << size) - 1);
    return all;
  }();
  return masks[count];
}

template <typename Matches>
bool holds_any(std::string_view text, Matches matches) {
  if (text.size() > lane_count) return find_first(text, matches) < text.size();
  return (lane_bits(matches(load<Lanes>(text.data()))) & first_lanes(text.size())) != 0;
}

inline bool is_digits(std::string_view text) {
  return !text.empty() && !holds_any(text, [](Lanes bytes) { return bytes - '0' > 9; });
}

// Up to 32 bytes take no branch that depends on them.
inline bool equal_padded(std::string_view a, std::string_view b) {
  const auto differences = [&](size_t at) -> uint64_t {
    return lane_bits(load<Lanes>(a.data() + at) != load<Lanes>(b.data() + at));
  };
  if (a.size() > usual_field_reach) return a == b;
  const uint64_t all = differences(0) | differences(lane_count) << lane_count;
  return ((all & ((uint64_t{1} << a.size()) - 1)) | (a.size() ^ b.size())) == 0;
}

inline bool starts_with_padded(std::string_view text, std::string_view start) {
  if (start.size() > text.size()) return false;
  if (start.size() > lane_count) return equal_padded(start, {text.data(), start.size()});
  const uint32_t same = lane_bits(load<Lanes>(text.data()) == load<Lanes>(start.data()));
  return static_cast<size_t>(__builtin_ctz(~same)) >= start.size();
}

// a < b, with no call.
inline bool less_padded(std::string_view a, std::string_view b) {
  const size_t common = std::min(a.size(), b.size());
  for (size_t at = 0; at < common; at += lane_count) {
    const uint32_t differences = lane_bits(load<Lanes>(&a[at]) != load<Lanes>(&b[at]));
    if (differences == 0) continue;
    at += static_cast<size_t>(__builtin_ctz(differences));
    if (at >= common) break;
    return static_cast<unsigned char>(a[at]) < static_cast<unsigned char>(b[at]);
  }
  return a.size() < b.size();
}

}  // namespace mrclean
