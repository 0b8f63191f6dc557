#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/field.h"
#include "core/base/vector/lanes.h"

namespace mrclean {

// Reads short texts of known shapes, such as times, by moving each digit to a lane of its own.
// However the widths of their parts vary, that takes no branch. All threads may read at once.
class Stencils {
 public:
  // The letters a to p in `pattern` stand for digits that go to lanes 0 to 15, and all else for
  // itself. The other lanes are those of `rest`. A pattern is under 32 bytes.
  void add(std::string_view pattern, Lanes rest = Lanes{});

  // The forms of Kernels::read_digits.
  void read_scalar(const Field* texts, Rows rows, Lanes* digits) const;
  void read_baseline(const Field* texts, Rows rows, Lanes* digits) const;
  void read_avx2(const Field* texts, Rows rows, Lanes* digits) const;

 private:
  static constexpr size_t reach = 2 * lane_count;
  static constexpr size_t bucket_bits = 11;

  struct alignas(reach) Stencil {
    std::array<char, reach> shape{};  // the text with 0 for each digit
    // For each half of the text and each lane, the byte to take; with its high bit, none.
    std::array<uint8_t, reach> picks{};
    Lanes rest{};
    uint32_t size = 0;
    uint32_t next = 0;  // in its bucket
  };

  static size_t bucket_of(uint32_t digit_bits, uint32_t size);
  // `differences` gives a bit for each byte in which a stencil's shape is not the text's.
  template <typename Differences>
  const Stencil& find(uint32_t digit_bits, uint32_t size, Differences differences) const;
  Lanes scalar_digits(Field text) const;
  Lanes baseline_digits(Field text) const;

  std::vector<Stencil> stencils_{unknown_shape()};
  std::array<uint16_t, size_t{1} << bucket_bits> buckets_{};

  static Stencil unknown_shape();
};

}  // namespace mrclean
