#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "formats/delimited/syntax.h"

// Separators in the masks of a RowIndex, where bit i of mask m stands for byte 64 * m + i of a
// window. A separator may have several bytes, and only one of them is to end a field.
namespace mrclean {

// Moves each bit to the next byte's place. `carry` is the bit that moves in, and then the one that
// moved out.
inline uint64_t one_later(uint64_t mask, uint64_t& carry) {
  return mask << 1 | std::exchange(carry, mask >> 63);
}

inline bool has_separator_tails(const Syntax& syntax) {
  return syntax.separator.size() > 1 || syntax.skips_space;
}

// Marks every byte of every separator in `all`. If has_separator_tails(), it marks in `tails` those
// that are not a separator's first.
void match_separators(std::string_view window, const Syntax& syntax, uint64_t* all,
                      uint64_t* tails);

// Leaves in `stops` only the last of each run of spaces that stands between two fields, and the
// line ends. Returns whether it removed any.
bool keep_last_spaces(std::span<uint64_t> stops, const uint64_t* spaces);

}  // namespace mrclean
