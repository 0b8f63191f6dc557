#pragma once

#include <array>
#include <cstdint>

#include "core/base/arena.h"
#include "core/base/varint.h"
#include "core/value/decimal.h"
#include "core/value/wide_unsigned.h"

namespace mrclean {

// An exact sum of any Decimals, which therefore does not depend on their order. Gains and losses
// are kept apart, as whole numbers of the finest unit that any term has.
class DecimalSum {
 public:
  static constexpr size_t longest_saved = (3 + 2 * WideUnsigned::most_words) * longest_varint;

  // With `= default`, DecimalSum{} would clear all the words that are not in use.
  DecimalSum() {}  // NOLINT(modernize-use-equals-default)

  void add(const Decimal& term) {
    if (!add_in_word(term, scale_, sides_[term.mantissa < 0].lowest_word())) [[unlikely]] {
      add_in_general(apart(term));
    }
  }
  void merge(DecimalSum other);

  // Both round once, half to even: the total to the digits of a Decimal, and the mean as a
  // quotient. They return false if the result is too large.
  bool total(Decimal& out) const;
  bool mean(uint64_t count, Decimal& out) const;

  // A small sum is saved in a few bytes, and any in longest_saved. restore() moves `in` past them.
  char* save(char* out) const;
  static DecimalSum restore(const char*& in);

 private:
  friend class CompactSum;

  static constexpr int32_t no_scale = -Decimal::most_scale - 1;  // of a sum of no terms
  static constexpr size_t gains = 0;
  static constexpr size_t losses = 1;

  // Adds the term's magnitude to the lowest word of its side, if that is all it takes.
  static bool add_in_word(const Decimal& term, int32_t& scale, uint64_t& side) {
    constexpr uint32_t most_zeros_in_word = 18;
    // The first term sets the scale. With many sums at once, a branch could not be predicted.
    scale += (term.scale - no_scale) & -int32_t{scale == no_scale};
    const auto word = static_cast<uint64_t>(term.mantissa);
    const uint64_t negative = word >> 63;
    const auto shift = static_cast<uint32_t>(scale - term.scale);
    if (!fits_word(term) || shift > most_zeros_in_word) [[unlikely]]
      return false;
    const uint64_t magnitude = (word ^ -negative) + negative;
    uint64_t units = 0;
    if (__builtin_mul_overflow(magnitude, static_cast<uint64_t>(power_of_ten(shift)), &units))
        [[unlikely]]
      return false;
    uint64_t sum = 0;
    if (__builtin_add_overflow(units, side, &sum)) [[unlikely]]
      return false;
    side = sum;
    return true;
  }

  void add_in_general(const Decimal& term);
  void raise_scale(int32_t scale);
  bool is_narrow() const {
    return sides_[gains].words().size() == 1 && sides_[losses].words().size() == 1;
  }
  bool narrow_total(Decimal& out) const;
  bool is_negative() const { return sides_[gains] < sides_[losses]; }
  WideUnsigned magnitude() const;

  std::array<WideUnsigned, 2> sides_;
  int32_t scale_ = no_scale;  // the largest of any term
};

// A DecimalSum of one word a side, for a table of many. One that outgrows that moves to `arena`.
// Two sums for each of 650,000 keys take a fifth of the time that they take as DecimalSums.
class CompactSum {
 public:
  void add(const Decimal& term, Arena& arena) {
    if (!DecimalSum::add_in_word(term, scale_, sides_[term.mantissa < 0])) [[unlikely]] {
      add_in_general(apart(term), arena);
    }
  }
  DecimalSum whole() const;

 private:
  static constexpr int32_t moved = 4 * Decimal::most_scale;  // a scale that no term is near

  void add_in_general(const Decimal& term, Arena& arena);

  std::array<uint64_t, 2> sides_{};  // once it has moved, the first is its address
  int32_t scale_ = DecimalSum::no_scale;
};

}  // namespace mrclean
