#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

// The loops that gain most from wide vectors, with the best instructions at hand.
namespace mrclean {

inline constexpr size_t mask_bytes = 64;
inline size_t mask_count(size_t text_size) { return (text_size + mask_bytes - 1) / mask_bytes; }

struct Scanner {
  std::string_view name;
  // Writes mask_count(text.size()) masks. A bit is set where the padded text holds `a` or `b`.
  // Bits past the end of the text are clear.
  void (*match)(std::string_view text, char a, char b, uint64_t* masks);
  // The same, and also where it holds a byte below the space.
  void (*match_with_controls)(std::string_view text, char a, char b, uint64_t* masks);
  // Writes the offset of each set bit, and returns how many. May write 64 entries more.
  size_t (*offsets)(std::span<const uint64_t> masks, uint32_t* out);
  // The number of set bits.
  size_t (*count)(std::span<const uint64_t> masks);
  // Writes for each of a few numbers how many are less. May read and write 8 entries more.
  void (*ranks)(std::span<const uint64_t> numbers, uint64_t* out);
};

// Those that this processor can run: first the scalar twin, last the fastest.
std::span<const Scanner> scanners();
inline const Scanner& scanner() { return scanners().back(); }

// How often padded text holds `a` or `b`.
size_t count_bytes(std::string_view text, char a, char b);

}  // namespace mrclean
