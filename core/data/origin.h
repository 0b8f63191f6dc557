#pragma once

#include <bit>
#include <cstdint>

#include "core/data/slot.h"

namespace mrclean {

// Where a row was read. Lines count from 0, and within a chunk until it is committed.
struct Origin {
  static constexpr uint32_t none = UINT32_MAX;  // for a group's row, whose line is its number

  uint32_t input = none;
  uint64_t line = 0;

  auto operator<=>(const Origin&) const = default;
};

// Past the first stage, a row's origin and its record as it was read travel in these.
struct OriginSlots {
  Slot origin = no_slot;
  Slot raw = no_slot;
};

// Orders the rows of a stage. No two share one.
struct Position {
  uint64_t row = 0;
  uint64_t part = 0;  // among the rows that a step made of one

  auto operator<=>(const Position&) const = default;
};

// Returns where the positions of one of `count` sources of rows begin. Its index fills the highest
// bits.
inline uint64_t first_position(size_t index, size_t count) {
  return index == 0 ? 0 : uint64_t{index} << std::countl_zero(uint64_t{count - 1});
}

}  // namespace mrclean
