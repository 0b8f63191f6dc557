// A byte is inside quotes if an odd number of quotes stand at or before it. So an opening quote is
// inside and its closing one is not, and a doubled quote closes and opens again. A quote must open
// right after a separator or a closing quote, and close right before a separator or an opening one.

#include "core/base/vector/quoted_fields.h"

#include <cstring>
#include <utility>

namespace mrclean {
namespace {

// One body serves each width of vector. It passes no vector to a function, since how that is done
// depends on the instructions that the caller was compiled for.
template <typename Vector, size_t... lane>
[[gnu::always_inline]] inline QuoteFindings clear_quoted(const QuoteMasks& given,
                                                         std::index_sequence<lane...> /*lanes*/) {
  constexpr size_t width = sizeof...(lane);
  static_assert(sizeof(Vector) == width * sizeof(uint64_t) && quote_mask_step % width == 0);
  // With a copy, the compiler need not fear that the stores below change it.
  const QuoteMasks masks = given;
  for (size_t i = masks.count; i % width != 0; ++i) {
    for (uint64_t* each : {masks.quotes, masks.stops, masks.ends}) each[i] = 0;
  }
  const Vector none{};
  Vector was_inside{};  // all ones if the text so far ends inside quotes
  Vector earlier_stops = ~none;
  Vector earlier_closers{};
  Vector any_doubled{};
  Vector any_inner_end{};
  Vector any_stray{};
  for (size_t i = 0; i < masks.count; i += width) {
    Vector quotes;
    Vector stops;
    Vector ends;
    std::memcpy(&quotes, masks.quotes + i, sizeof(Vector));
    std::memcpy(&stops, masks.stops + i, sizeof(Vector));
    std::memcpy(&ends, masks.ends + i, sizeof(Vector));

    // Each mask is first worked out as if it began outside quotes. It is then inverted if an odd
    // number of the masks before it end inside.
    Vector inside = quotes;
#pragma GCC unroll 6
    for (unsigned shift = 1; shift < 64; shift *= 2) inside ^= inside << shift;
    const Vector flips = -(inside >> 63);
    Vector flips_so_far = flips ^ __builtin_shufflevector(none, flips, (width - 1 + lane)...);
    if constexpr (width > 2)
      flips_so_far ^= __builtin_shufflevector(none, flips_so_far, (width - 2 + lane)...);
    if constexpr (width > 4)
      flips_so_far ^= __builtin_shufflevector(none, flips_so_far, (width - 4 + lane)...);
    inside ^= flips_so_far ^ flips ^ was_inside;
    was_inside ^= flips_so_far[width - 1];

    // To move a bit to the next byte's place, each mask takes the top bit of the one before it.
    const Vector openers = quotes & inside;
    const Vector closers = quotes & ~inside;
    const Vector after_closers =
        closers << 1 |
        __builtin_shufflevector(earlier_closers, closers, (width - 1 + lane)...) >> 63;
    const Vector after_stops =
        stops << 1 | __builtin_shufflevector(earlier_stops, stops, (width - 1 + lane)...) >> 63;
    earlier_closers = closers;
    earlier_stops = stops;

    const Vector strays =
        (openers & ~after_stops & ~after_closers) | (after_closers & ~stops & ~openers);
    const Vector inner_ends = ends & inside;
    any_doubled |= after_closers & openers;
    any_inner_end |= inner_ends;
    any_stray |= strays;
    stops &= ~inside;
    ends &= ~inside;
    std::memcpy(masks.stops + i, &stops, sizeof(Vector));
    std::memcpy(masks.ends + i, &ends, sizeof(Vector));
    std::memcpy(masks.inner_ends + i, &inner_ends, sizeof(Vector));
    std::memcpy(masks.strays + i, &strays, sizeof(Vector));
  }
  return {(any_doubled[lane] | ...) != 0, (any_inner_end[lane] | ...) != 0,
          (any_stray[lane] | ...) != 0};
}

using TwoMasks = uint64_t __attribute__((vector_size(16)));

}  // namespace

QuoteFindings clear_quoted_scalar(const QuoteMasks& masks) {
  QuoteFindings found;
  bool is_inside = false;
  bool follows_stop = true;
  bool follows_closer = false;
  for (size_t i = 0; i < masks.count; ++i) {
    masks.inner_ends[i] = 0;
    masks.strays[i] = 0;
    for (uint64_t bit = 1; bit != 0; bit <<= 1) {
      const bool is_quote = (masks.quotes[i] & bit) != 0;
      const bool is_stop = (masks.stops[i] & bit) != 0;
      is_inside ^= is_quote;
      const bool opens = is_quote && is_inside;
      const bool is_stray = follows_closer ? !is_stop && !opens : opens && !follows_stop;
      if (is_stray) masks.strays[i] |= bit;
      found.has_doubled_quotes |= follows_closer && opens;
      follows_stop = is_stop;
      follows_closer = is_quote && !is_inside;
      if (!is_inside) continue;
      masks.inner_ends[i] |= masks.ends[i] & bit;
      masks.stops[i] &= ~bit;
      masks.ends[i] &= ~bit;
    }
    found.has_inner_ends |= masks.inner_ends[i] != 0;
    found.has_strays |= masks.strays[i] != 0;
  }
  return found;
}

QuoteFindings clear_quoted_baseline(const QuoteMasks& masks) {
  return clear_quoted<TwoMasks>(masks, std::make_index_sequence<2>());
}

#if defined(__x86_64__)

// Wide vectors take 5% off the time of a light job on quoted CSV.
[[gnu::target("avx2")]] QuoteFindings clear_quoted_avx2(const QuoteMasks& masks) {
  using FourMasks = uint64_t __attribute__((vector_size(32)));
  return clear_quoted<FourMasks>(masks, std::make_index_sequence<4>());
}

[[gnu::target("avx512bw")]] QuoteFindings clear_quoted_avx512(const QuoteMasks& masks) {
  using EightMasks = uint64_t __attribute__((vector_size(64)));
  return clear_quoted<EightMasks>(masks, std::make_index_sequence<8>());
}

#endif

}  // namespace mrclean
