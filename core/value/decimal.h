#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <string_view>

#include "core/base/bytes.h"
#include "core/value/decimal_digits.h"

namespace mrclean {

enum class NumberStatus : uint8_t { ok, malformed, too_large };

// Plain code for every input. Each inline function below takes the common case and leaves the
// rest to its twin here.
namespace general {

bool add(const Decimal& a, const Decimal& b, Decimal& out);
bool multiply(const Decimal& a, const Decimal& b, Decimal& out);
std::strong_ordering compare(const Decimal& a, const Decimal& b);
char* write_decimal(char* out, const Decimal& number);
char* write_decimal_key(char* out, const Decimal& number);

}  // namespace general

// The general code is given copies. Were a number's own address taken, the common case could not
// keep it in registers.
[[gnu::always_inline]] inline Decimal apart(const Decimal& number) {
  return {number.mantissa, number.scale};
}

template <typename Compute>
[[gnu::always_inline]] inline auto on_copy(Decimal& out, Compute compute) {
  Decimal copy;
  const auto outcome = compute(copy);
  out = apart(copy);
  return outcome;
}

// A sign, digits with perhaps a `point` ('.' or ','), and an exponent; spaces may surround it.
// Kernels::read_numerals is its fast path, for a column at once.
NumberStatus parse_decimal(std::string_view text, char point, Decimal& out);

// Whether the mantissa fits 64 bits. It compares the two words, since GCC, once told that a
// mantissa equals its low word, would go on to multiply all 128 bits.
inline bool fits_word(const Decimal& number) {
  return static_cast<int64_t>(number.mantissa >> 64) == static_cast<int64_t>(number.mantissa) >> 63;
}

// Whether at_scale() can bring both to the larger of their scales, with room for their sum.
[[gnu::always_inline]] inline bool are_near(const Decimal& a, const Decimal& b) {
  constexpr int most_apart = 16;
  return fits_word(a) && fits_word(b) &&
         static_cast<uint32_t>(a.scale - b.scale + most_apart) <= 2 * most_apart;
}

inline Int128 at_scale(const Decimal& number, int32_t scale) {
  return Int128{static_cast<int64_t>(number.mantissa)} *
         power_of_ten(static_cast<uint32_t>(scale - number.scale));
}

inline std::strong_ordering operator<=>(const Decimal& a, const Decimal& b) {
  if (!are_near(a, b)) [[unlikely]] {
    return general::compare(apart(a), apart(b));
  }
  const int32_t scale = std::max(a.scale, b.scale);
  const Int128 difference = at_scale(a, scale) - at_scale(b, scale);
  // This word has the sign of the difference, and comparing it takes no branch.
  const int64_t sign = static_cast<int64_t>(difference >> 64) | (difference != 0);
  return sign <=> 0;
}

inline bool operator==(const Decimal& a, const Decimal& b) { return std::is_eq(a <=> b); }

inline Decimal operator-(const Decimal& number) { return {-number.mantissa, number.scale}; }
inline Decimal abs(const Decimal& number) { return number.mantissa < 0 ? -number : number; }

template <bool subtracts>
[[gnu::always_inline]] inline bool combine(const Decimal& a, const Decimal& b, Decimal& out) {
  const int32_t scale = std::max(a.scale, b.scale);
  if (!are_near(a, b) || scale < 0) [[unlikely]] {
    return on_copy(out, [&](Decimal& copy) {
      return general::add(apart(a), subtracts ? -b : apart(b), copy);
    });
  }
  const Int128 first = at_scale(a, scale);
  out = {subtracts ? first - at_scale(b, scale) : first + at_scale(b, scale), scale};
  return true;
}

// Arithmetic returns false if the result does not fit, or the divisor is zero. `out` may be an
// operand.
[[gnu::always_inline]] inline bool add(const Decimal& a, const Decimal& b, Decimal& out) {
  return combine<false>(a, b, out);
}

[[gnu::always_inline]] inline bool subtract(const Decimal& a, const Decimal& b, Decimal& out) {
  return combine<true>(a, b, out);
}

[[gnu::always_inline]] inline bool multiply(const Decimal& a, const Decimal& b, Decimal& out) {
  const int32_t scale = a.scale + b.scale;
  int64_t product = 0;
  if (__builtin_mul_overflow(static_cast<int64_t>(a.mantissa), static_cast<int64_t>(b.mantissa),
                             &product) ||
      !fits_word(a) || !fits_word(b) || scale < 0 || scale > Decimal::most_scale) [[unlikely]] {
    return on_copy(out, [&](Decimal& copy) { return general::multiply(apart(a), apart(b), copy); });
  }
  out = {product, scale};
  return true;
}

// Rounds half to even at Decimal::quotient_places, or at as many more as give the quotient
// Decimal::quotient_digits.
bool divide(const Decimal& a, const Decimal& b, Decimal& out);
// Rounds half to even at exactly these places.
bool divide_at(int places, const Decimal& a, const Decimal& b, Decimal& out);
// Has the sign of `a`.
bool remainder(const Decimal& a, const Decimal& b, Decimal& out);
// Rounds half away from zero. Negative `places` round to tens, hundreds and so on.
bool round(const Decimal& number, int64_t places, Decimal& out);
// False unless the number is whole and fits.
bool to_integer(const Decimal& number, int64_t& out);
// False if the value has too many digits, or too large a scale, to be a Decimal.
bool fit(Int128 mantissa, int64_t scale, Decimal& out);
// Removes the zeros at the end of the mantissa, and keeps the value.
Decimal normalized(Decimal number);

// These take digits as digits_of() gives them. The whole part is the first `count`.
inline char* write_whole_digits(char* out, uint64_t digits, size_t count) {
  const auto zeros =
      static_cast<size_t>(__builtin_ctzll(digits | uint64_t{1} << 8 * (count - 1))) / 8;
  store(out, (digits | in_each_byte('0')) >> 8 * zeros);
  return out + count - zeros;
}

inline char* write_fraction_digits(char* out, uint64_t digits) {
  *out = '.';
  store(out + 1, digits | in_each_byte('0'));
  const size_t if_any = -size_t{digits != 0};  // a mask, which takes no branch
  return out + ((1 + significant_bytes(digits)) & if_any);
}

// No exponent, no trailing zeros, and zero is "0". May use all of Decimal::longest_text bytes.
// Kernels::write_numerals is its fast path, for a column at once.
inline char* write_decimal(char* out, const Decimal& number) {
  constexpr uint64_t unit = 100'000'000;
  const auto word = static_cast<uint64_t>(number.mantissa);
  const uint64_t negative = word >> 63;
  const uint64_t magnitude = (word ^ -negative) + negative;
  const auto scale = static_cast<uint32_t>(number.scale);
  *out = '-';  // it is overwritten unless the number is negative
  if (fits_word(number) && scale < 8 && magnitude < unit) [[likely]] {
    const uint64_t digits = digits_of(static_cast<uint32_t>(magnitude));
    // Two shifts, since one of 64 bits would be undefined.
    const uint64_t places = digits >> 8 >> 8 * (7 - scale);
    return write_fraction_digits(write_whole_digits(out + negative, digits, 8 - scale), places);
  }
  if (!fits_word(number) || scale > 8 ||
      magnitude >= static_cast<uint64_t>(power_of_ten(8 + scale)))
    return general::write_decimal(out, apart(number));
  const uint64_t units = magnitude * static_cast<uint64_t>(power_of_ten(8 - scale));
  out = write_whole_digits(out + negative, digits_of(static_cast<uint32_t>(units / unit)), 8);
  return write_fraction_digits(out, digits_of(static_cast<uint32_t>(units % unit)));
}

// Bytes that compare as the numbers do. Equal numbers have equal keys, and no key begins another.
// May use all of Decimal::longest_key bytes.
char* write_decimal_key(char* out, const Decimal& number);
// The number that has this key.
Decimal read_decimal_key(std::string_view key);

// A constant in the units of each usual scale, so that comparing with it takes no scaling. That
// takes 9% off a filter of short rows.
class Threshold {
 public:
  explicit Threshold(const Decimal& value);

  // 0 if the number is less, 1 if it is equal, and 2 if it is greater.
  int side_of(const Decimal& number) const {
    const auto scale = static_cast<uint32_t>(number.scale);
    if (scale >= usable_scales_ || !fits_word(number)) [[unlikely]] {
      const std::strong_ordering order = general::compare(apart(number), value_);
      return 1 + std::is_gt(order) - std::is_lt(order);
    }
    const auto units = static_cast<int64_t>(number.mantissa);
    return (units >= units_[scale].ceiling) + (units > units_[scale].floor);
  }

  // Whether the number's magnitude is at most the constant, which must not be negative.
  bool bounds(const Decimal& number) const {
    const auto scale = static_cast<uint32_t>(number.scale);
    if (scale >= usable_scales_ || !fits_word(number)) [[unlikely]] {
      return bounds_any(number);
    }
    const auto most = static_cast<uint64_t>(units_[scale].floor);
    return static_cast<uint64_t>(number.mantissa) + most <= 2 * most;
  }

 private:
  struct Units {
    int64_t floor;
    int64_t ceiling;
  };

  bool bounds_any(const Decimal& number) const;

  Decimal value_;
  std::array<Units, 16> units_{};
  uint32_t usable_scales_ = 0;
};

}  // namespace mrclean
