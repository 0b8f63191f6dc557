#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <string_view>

#include "core/base/bytes.h"
#include "core/base/decimal_digits.h"
#include "core/base/vector/lanes.h"

namespace mrclean {

// An exact number: mantissa / 10^scale. One value has many forms, such as 1.5 and 1.50.
struct Decimal {
  static constexpr int most_digits = 36;
  static constexpr int most_scale = 400;  // either way, so that any printed double fits
  static constexpr int quotient_places = 12;
  static constexpr size_t longest_text = 1 + most_digits + most_scale;
  static constexpr size_t longest_key = 3 + most_digits / 2;

  Int128 mantissa = 0;
  int32_t scale = 0;

  constexpr Decimal() = default;
  constexpr explicit Decimal(int64_t whole) : mantissa(whole) {}
  constexpr Decimal(Int128 digits, int32_t places) : mantissa(digits), scale(places) {}
};

enum class NumberStatus : uint8_t { ok, malformed, too_large };

// Plain code for every input. Each inline function below takes the common case and leaves the
// rest to its twin here.
namespace general {

NumberStatus parse_decimal(std::string_view text, char point, Decimal& out);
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

// These two read the usual numbers with no branch on the sign or the widths. False means only
// that the text is not of their kind.

// From 1 to 8 bytes, in one word.
[[gnu::always_inline]] inline bool parse_word_decimal(std::string_view padded, char point,
                                                      Decimal& out) {
  const char lead = *padded.data();
  const int64_t negative = lead == '-';
  const uint64_t sign_size = ((lead - '+') & ~2) == 0;  // '+' or '-'
  uint64_t digits = (load<uint64_t>(padded.data()) ^ in_each_byte('0')) & ~(0xFF * sign_size);
  digits <<= 64 - 8 * padded.size();
  const uint64_t others = ((digits + in_each_byte(0x76)) | digits) & in_each_byte(0x80);
  out.scale = 0;
  if (others != 0) {
    const auto at = static_cast<unsigned>(__builtin_ctzll(others)) - 7;
    const bool one_point = others >> at == 0x80 && static_cast<char>(digits >> at) == (point ^ '0');
    if (!one_point || padded.size() == sign_size + 1) return false;
    const uint64_t before = (uint64_t{1} << at) - 1;
    digits = (digits & ~before << 8) | (digits & before) << 8;
    out.scale = static_cast<int32_t>(7 - at / 8);
  }
  out.mantissa = (static_cast<int64_t>(value_of_digits(digits)) ^ -negative) + negative;
  return padded.size() > sign_size;
}

// Up to 16 bytes, with at most 8 digits on each side of a point.
[[gnu::always_inline]] inline bool parse_short_decimal(std::string_view padded, char point,
                                                       Decimal& out) {
  const char* text = padded.data();
  const size_t size = padded.size();
  if (size > lane_count) return false;
  const int64_t negative = *text == '-';
  const uint32_t sign_size = ((*text - '+') & ~2) == 0;  // '+' or '-'

  // The head is the digits before the point, or else the first eight. The tail is the rest.
  const uint32_t end = 1U << size;
  const uint32_t others = lane_bits(load<Lanes>(text) - '0' > 9) & (end - 1 - sign_size);
  const size_t head_end = static_cast<uint32_t>(__builtin_ctz(others | end | 256U << sign_size));
  const size_t point_size = others != 0;
  const size_t tail_size = size - head_end - point_size;
  if (others != uint32_t{text[head_end] == point} << head_end || tail_size > 8 ||
      size <= sign_size + point_size) {
    return false;
  }

  const uint64_t head = leading_digits(load<uint64_t>(text + sign_size), head_end - sign_size);
  const uint64_t tail = leading_digits(load<uint64_t>(text + head_end + point_size), tail_size);
  const int64_t magnitude = static_cast<int64_t>(value_of_digits(head)) * power_of_ten(tail_size) +
                            static_cast<int64_t>(value_of_digits(tail));
  out.mantissa = (magnitude ^ -negative) + negative;
  out.scale = static_cast<int32_t>(tail_size & -point_size);
  return true;
}

// A sign, digits with perhaps a `point` ('.' or ','), and an exponent; spaces may surround it.
[[gnu::always_inline]] inline NumberStatus parse_decimal(std::string_view padded, char point,
                                                         Decimal& out) {
  const bool in_one_word = padded.size() - 1 < sizeof(uint64_t);
  if (in_one_word ? parse_word_decimal(padded, point, out)
                  : parse_short_decimal(padded, point, out)) [[likely]] {
    return NumberStatus::ok;
  }
  return on_copy(out, [&](Decimal& copy) { return general::parse_decimal(padded, point, copy); });
}

inline bool fits_word(const Decimal& number) {
  return number.mantissa == static_cast<int64_t>(number.mantissa);
}

// Whether at_scale() can bring both to the larger of their scales, with room for their sum.
[[gnu::always_inline]] inline bool are_near(const Decimal& a, const Decimal& b) {
  return fits_word(a) && fits_word(b) && static_cast<uint32_t>(a.scale - b.scale + 16) <= 32;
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
  return (static_cast<int64_t>(difference >> 64) | (difference != 0)) <=> 0;
}

inline bool operator==(const Decimal& a, const Decimal& b) { return std::is_eq(a <=> b); }

inline Decimal operator-(const Decimal& number) { return {-number.mantissa, number.scale}; }
inline Decimal abs(const Decimal& number) { return number.mantissa < 0 ? -number : number; }

// Arithmetic returns false if the result does not fit, or the divisor is zero. `out` may be an
// operand.
[[gnu::always_inline]] inline bool add(const Decimal& a, const Decimal& b, Decimal& out) {
  const int32_t scale = std::max(a.scale, b.scale);
  if (!are_near(a, b) || scale < 0) [[unlikely]] {
    return on_copy(out, [&](Decimal& copy) { return general::add(apart(a), apart(b), copy); });
  }
  out = {at_scale(a, scale) + at_scale(b, scale), scale};
  return true;
}

[[gnu::always_inline]] inline bool subtract(const Decimal& a, const Decimal& b, Decimal& out) {
  return add(a, -b, out);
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

// Rounds half to even at Decimal::quotient_places.
bool divide(const Decimal& a, const Decimal& b, Decimal& out);
// Has the sign of `a`.
bool remainder(const Decimal& a, const Decimal& b, Decimal& out);
// Rounds half away from zero. Negative `places` round to tens, hundreds and so on.
bool round(const Decimal& number, int64_t places, Decimal& out);
// False unless the number is whole and fits.
bool to_integer(const Decimal& number, int64_t& out);
// False if the value has too many digits, or too large a scale, to be a Decimal.
bool fit(Int128 mantissa, int64_t scale, Decimal& out);
// The same value with no zero at the end of its mantissa.
Decimal normalized(Decimal number);

// No exponent, no trailing zeros, and zero is "0". May use all of Decimal::longest_text bytes.
inline char* write_decimal(char* out, const Decimal& number) {
  constexpr uint64_t unit = 100'000'000;
  const auto word = static_cast<uint64_t>(number.mantissa);
  const uint64_t negative = word >> 63;
  const uint64_t magnitude = (word ^ -negative) + negative;
  const auto scale = static_cast<uint32_t>(number.scale);
  if (!fits_word(number) || scale > 8 ||
      magnitude >= static_cast<uint64_t>(power_of_ten(8 + scale))) [[unlikely]] {
    return general::write_decimal(out, apart(number));
  }
  const uint64_t units = magnitude * static_cast<uint64_t>(power_of_ten(8 - scale));
  const uint64_t whole = digits_of(static_cast<uint32_t>(units / unit));
  const uint64_t fraction = digits_of(static_cast<uint32_t>(units % unit));
  *out = '-';
  out += negative;
  const auto leading_zeros = static_cast<size_t>(std::countr_zero(whole | uint64_t{1} << 56)) / 8;
  store(out, (whole | in_each_byte('0')) >> 8 * leading_zeros);
  out += 8 - leading_zeros;
  *out = '.';
  store(out + 1, fraction | in_each_byte('0'));
  const size_t places = (std::bit_width(fraction << 1 | 1) + 6) / 8;
  return out + places + (fraction != 0);
}

// Bytes that compare as the numbers do. Equal numbers have equal keys, and no key begins another.
// May use all of Decimal::longest_key bytes.
char* write_decimal_key(char* out, const Decimal& number);

// An exact sum. Neither its value nor whether it overflows depends on the order of its terms:
// gains and losses are kept apart, so both only ever grow.
class DecimalSum {
 public:
  DecimalSum() = default;

  void add(const Decimal& term) {
    Magnitude& side = sides_[term.mantissa < 0];
    const auto word = static_cast<uint64_t>(term.mantissa);
    const uint64_t negative = word >> 63;
    const auto shift = static_cast<uint32_t>(scale_ - term.scale);
    uint64_t sum = 0;
    if (!fits_word(term) || shift > 18 ||
        __builtin_mul_overflow((word ^ -negative) + negative,
                               static_cast<uint64_t>(power_of_ten(shift)), &sum) ||
        __builtin_add_overflow(sum, side[0], &sum)) [[unlikely]] {
      merge(DecimalSum(term));
      return;
    }
    side[0] = sum;
  }
  void merge(DecimalSum other);

  // Both return false if the result does not fit. The mean is rounded as a quotient is.
  bool total(Decimal& out) const;
  bool mean(uint64_t count, Decimal& out) const;

 private:
  using Magnitude = std::array<uint64_t, 3>;  // the lowest word first

  explicit DecimalSum(const Decimal& term);
  void raise_scale(int32_t scale);
  bool is_negative() const;
  Magnitude magnitude() const;

  std::array<Magnitude, 2> sides_{};
  int32_t scale_ = -Decimal::most_scale;  // the largest of any term
  uint32_t overflowed_ = 0;
};

}  // namespace mrclean
