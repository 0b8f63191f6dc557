#include "core/profile/sketch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <numbers>
#include <numeric>

// A hash is cut into four pieces of 16 bits, each of which picks a counter in one row of the
// count-min table. The lowest piece also picks a register, which keeps the most leading zeros that
// the other 48 bits have had.

namespace mrclean {
namespace {

constexpr size_t depth = 4;
constexpr unsigned piece_bits = 16;
constexpr uint64_t lowest_piece = (uint64_t{1} << piece_bits) - 1;
constexpr size_t registers_per_width = 16;
constexpr size_t rank_count = 64 - piece_bits + 2;
static_assert(Sketch::most_width * registers_per_width <= lowest_piece + 1);

size_t counter_index(uint64_t hash, size_t table_row, size_t width) {
  return table_row * width + (hash >> (piece_bits * table_row) & (width - 1));
}

// It takes the tables as arguments, since a store of a byte would make the compiler reload members.
inline void add_to(uint8_t* ranks, uint64_t* counters, size_t width, uint64_t hash,
                   uint64_t count) {
  const size_t index = hash & (registers_per_width * width - 1);
  const auto rank = static_cast<uint8_t>(std::countl_zero(hash | lowest_piece) + 1);
  ranks[index] = std::max(ranks[index], rank);
#pragma GCC unroll 4
  for (size_t table_row = 0; table_row < depth; ++table_row)
    counters[counter_index(hash, table_row, width)] += count;
}

}  // namespace

Sketch::Sketch(size_t width)
    : width_(width), ranks_(registers_per_width * width), counters_(depth * width) {
  assert(std::has_single_bit(width) && width <= most_width);
}

void Sketch::add(uint64_t hash, uint64_t count) {
  add_to(ranks_.data(), counters_.data(), width_, hash, count);
}

void Sketch::add(Rows rows, const uint64_t* hashes) {
  uint8_t* const ranks = ranks_.data();
  uint64_t* const counters = counters_.data();
  const size_t width = width_;
  for (const Row row : rows) add_to(ranks, counters, width, hashes[row], 1);
}

void Sketch::merge(const Sketch& other) {
  assert(other.width_ == width_);
  std::ranges::transform(ranks_, other.ranks_, ranks_.begin(), std::ranges::max);
  std::ranges::transform(counters_, other.counters_, counters_.begin(), std::plus());
}

// This is Ertl's estimator, which weighs the unused registers so that small counts need no other
// formula.
double Sketch::distinct() const {
  constexpr int series_terms = 32;
  std::array<double, rank_count> registers_by_rank{};
  for (const uint8_t rank : ranks_) ++registers_by_rank[rank];
  double sum = 0;
  for (size_t rank = 1; rank < rank_count; ++rank)
    sum += std::ldexp(registers_by_rank[rank], -static_cast<int>(rank));

  const auto registers = static_cast<double>(ranks_.size());
  double unused_share = registers_by_rank[0] / registers;
  sum += registers * unused_share;
  for (int term = 0; term < series_terms; ++term) {
    unused_share *= unused_share;
    sum += registers * std::ldexp(unused_share, term);
  }
  return registers * registers / (2 * std::numbers::ln2 * sum);
}

std::vector<uint64_t> Sketch::counts(std::span<const uint64_t> hashes) const {
  constexpr uint64_t means_to_stand_out = 4;
  std::vector<uint64_t> ordered = counters_;
  const auto median = ordered.begin() + std::ssize(ordered) / 2;
  std::ranges::nth_element(ordered, median);
  const uint64_t noise = *median;
  const uint64_t mean = std::reduce(ordered.begin(), ordered.end()) / ordered.size();

  std::vector<uint64_t> counts;
  for (const uint64_t hash : hashes) {
    uint64_t least = UINT64_MAX;
    for (size_t table_row = 0; table_row < depth; ++table_row)
      least = std::min(least, counters_[counter_index(hash, table_row, width_)]);
    const bool stands_out = least > noise + means_to_stand_out * (mean + 1);
    counts.push_back(stands_out ? least - noise : 0);
  }
  return counts;
}

}  // namespace mrclean
