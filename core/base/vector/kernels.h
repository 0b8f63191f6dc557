#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/base/number.h"
#include "core/base/vector/quoted_fields.h"
#include "core/base/vector/stencils.h"

// The loops that gain most from wide vectors, with the best instructions at hand.
namespace mrclean {

inline constexpr size_t mask_bytes = 64;
// An offset into a window of at most 32 KiB.
using Offset = int16_t;

inline size_t mask_count(size_t text_size) { return (text_size + mask_bytes - 1) / mask_bytes; }

// Sets the bits from each odd set bit up to the next set bit.
inline uint64_t between_pairs(uint64_t mask) {
#pragma GCC unroll 6
  for (unsigned shift = 1; shift < 64; shift *= 2) mask ^= mask << shift;
  return mask;
}

uint32_t read_numerals_scalar(const Field* texts, Rows rows, Number* numbers);
uint32_t read_numerals_avx2(const Field* texts, Rows rows, Number* numbers);
void write_numerals_avx2(const Number* numbers, Rows rows, Field* texts, char* out);

struct Kernels {
  std::string_view name;
  // Writes mask_count(text.size()) masks. A bit is set where the padded text holds `a` or `b`.
  // Bits past the end of the text are clear.
  void (*match)(std::string_view text, char a, char b, uint64_t* masks);
  // Does what `match` does, and also sets a bit for each byte below the space.
  void (*match_with_controls)(std::string_view text, char a, char b, uint64_t* masks);
  // Writes the offset of each set bit, and returns how many. May write 64 entries more.
  size_t (*offsets)(std::span<const uint64_t> masks, Offset* out);
  // Clears the separators and the line ends that stand within quotes.
  QuoteFindings (*clear_quoted)(const QuoteMasks& masks);
  // The number of set bits.
  size_t (*count)(std::span<const uint64_t> masks);
  // Writes for each of a few numbers how many are less. May read and write 8 entries more.
  void (*ranks)(std::span<const uint64_t> numbers, uint64_t* out);
  // Sets digits[row] for each of `rows`. A text of no known shape gives sixteen nines.
  void (Stencils::*read_digits)(const Field* texts, Rows rows, Lanes* digits) const;
  // Reads a sign, digits and perhaps a decimal mark before the last, in at most 16 bytes. Other
  // text gives null. Returns how many tell which the mark is: the strings with places, but for
  // those such as 2.288, whose digits could be grouped.
  uint32_t (*read_numerals)(const Field* texts, Rows rows, Number* numbers);
  // Writes the short numbers as write_decimal does, and gives the others a null field. `out` has
  // 16 bytes for each row, and for three more. Without vectors, it leaves them all.
  void (*write_numerals)(const Number* numbers, Rows rows, Field* texts, char* out);
};

// The sets of kernels that this processor can run: first the scalar twin, last the fastest.
std::span<const Kernels> all_kernels();
inline const Kernels& kernels() { return all_kernels().back(); }

// How often padded text holds `a` or `b`, or whatever else `match` finds.
size_t count_bytes(std::string_view text, char a, char b,
                   decltype(Kernels::match) match = kernels().match);

}  // namespace mrclean
