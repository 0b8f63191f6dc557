#include "core/value/decimal.h"

#include <cstdlib>
#include <iterator>

namespace mrclean {
namespace {

constexpr auto& wide_powers = powers_of_ten<Int128, 39>;
constexpr Int128 mantissa_limit = wide_powers[Decimal::most_digits];

Int128 magnitude_of(const Decimal& number) { return abs(number).mantissa; }

// Appends `count` zeros, unless that overflows.
bool shift_left(Int128& digits, int64_t count) {
  if (digits == 0) return true;
  Int128 shifted = 0;
  if (count >= std::ssize(wide_powers) ||
      __builtin_mul_overflow(digits, wide_powers[static_cast<size_t>(count)], &shifted)) {
    return false;
  }
  digits = shifted;
  return true;
}

template <typename Integer>
Decimal without_zeros(Integer mantissa, int32_t scale) {
  for (; mantissa % 10 == 0; mantissa /= 10) --scale;
  return {mantissa, scale};
}

// Takes out the factors that would only end the product in zeros, and returns how many zeros.
int cancel_tens(Int128& even, Int128& fives) {
  int count = 0;
  for (; even % 2 == 0 && fives % 5 == 0; even /= 2, fives /= 5) ++count;
  return count;
}

int count_digits(Int128 magnitude) {
  return static_cast<int>(std::ranges::upper_bound(wide_powers, magnitude) - wide_powers.begin());
}

// The place after the point at which a / b has its first digit: 1 for 0.5, and 0 for 5. Neither may
// be zero.
int place_of_first_digit(const Decimal& a, const Decimal& b) {
  const int dividend_digits = count_digits(magnitude_of(a));
  const int divisor_digits = count_digits(magnitude_of(b));
  const bool begins_lower =
      Decimal(magnitude_of(a), dividend_digits) < Decimal(magnitude_of(b), divisor_digits);
  return (divisor_digits - b.scale) - (dividend_digits - a.scale) + begins_lower;
}

// Whether a quotient that was rounded at the usual places may have too few digits.
bool is_small(const Decimal& quotient) {
  constexpr int spare_places = Decimal::quotient_places - Decimal::quotient_digits + 1;
  if (quotient.scale < spare_places) return quotient.mantissa == 0;
  return magnitude_of(quotient) <= wide_powers[static_cast<size_t>(quotient.scale - spare_places)];
}

}  // namespace

Decimal normalized(Decimal number) {
  if (number.mantissa == 0) return {};
  return fits_word(number) ? without_zeros(static_cast<int64_t>(number.mantissa), number.scale)
                           : without_zeros(number.mantissa, number.scale);
}

bool fit(Int128 mantissa, int64_t scale, Decimal& out) {
  const Decimal digits = normalized({mantissa, 0});
  scale = mantissa == 0 ? 0 : scale + digits.scale;
  if (digits.mantissa >= mantissa_limit || digits.mantissa <= -mantissa_limit ||
      std::abs(scale) > Decimal::most_scale) {
    return false;
  }
  out = {digits.mantissa, static_cast<int32_t>(scale)};
  return true;
}

bool general::add(const Decimal& a, const Decimal& b, Decimal& out) {
  Decimal coarse = normalized(a);
  Decimal fine = normalized(b);
  if (coarse.mantissa == 0 || fine.mantissa == 0) {
    out = fine.mantissa == 0 ? coarse : fine;
    return true;
  }
  if (coarse.scale > fine.scale) std::swap(coarse, fine);
  Int128 sum = 0;
  return shift_left(coarse.mantissa, fine.scale - coarse.scale) &&
         !__builtin_add_overflow(coarse.mantissa, fine.mantissa, &sum) && fit(sum, fine.scale, out);
}

bool general::multiply(const Decimal& a, const Decimal& b, Decimal& out) {
  Int128 product = 0;
  if (!__builtin_mul_overflow(a.mantissa, b.mantissa, &product)) {
    return fit(product, a.scale + b.scale, out);
  }
  Decimal x = normalized(a);
  Decimal y = normalized(b);
  x.scale -= cancel_tens(x.mantissa, y.mantissa);
  y.scale -= cancel_tens(y.mantissa, x.mantissa);
  return !__builtin_mul_overflow(x.mantissa, y.mantissa, &product) &&
         fit(product, x.scale + y.scale, out);
}

std::strong_ordering general::compare(const Decimal& a, const Decimal& b) {
  Int128 x = a.mantissa;
  Int128 y = b.mantissa;
  // A mantissa that overflows on the way to the other's scale is the larger in magnitude.
  if (a.scale < b.scale && !shift_left(x, b.scale - a.scale)) return x <=> 0;
  if (b.scale < a.scale && !shift_left(y, a.scale - b.scale)) return 0 <=> y;
  return x <=> y;
}

bool divide_at(int places, const Decimal& a, const Decimal& b, Decimal& out) {
  Int128 dividend = magnitude_of(a);
  Int128 divisor = magnitude_of(b);
  if (divisor == 0) return false;
  int missing_places = places + b.scale - a.scale;
  if (missing_places < 0) {
    if (!shift_left(divisor, -missing_places)) dividend = 0;
    missing_places = 0;
  } else if (shift_left(dividend, missing_places)) {
    missing_places = 0;
  }
  Int128 quotient = dividend / divisor;
  Int128 rest = dividend - quotient * divisor;
  for (; missing_places > 0 && rest != 0; --missing_places) {
    if (quotient >= mantissa_limit * 10) return false;
    quotient = quotient * 10 + rest * 10 / divisor;
    rest = rest * 10 % divisor;
  }
  quotient += rest > divisor - rest || (rest == divisor - rest && quotient % 2 != 0);
  const bool negative = (a.mantissa < 0) != (b.mantissa < 0);
  return fit(negative ? -quotient : quotient, places - missing_places, out);
}

bool divide(const Decimal& a, const Decimal& b, Decimal& out) {
  Decimal quotient;
  if (!divide_at(Decimal::quotient_places, a, b, quotient)) return false;
  if (a.mantissa != 0 && is_small(quotient)) [[unlikely]] {
    const int places = place_of_first_digit(a, b) + Decimal::quotient_digits - 1;
    return divide_at(std::clamp(places, Decimal::quotient_places, Decimal::most_scale), a, b, out);
  }
  out = quotient;
  return true;
}

bool remainder(const Decimal& a, const Decimal& b, Decimal& out) {
  Int128 divisor = b.mantissa;
  if (divisor == 0) return false;
  if (a.scale > b.scale && !shift_left(divisor, a.scale - b.scale)) {
    out = a;
    return true;
  }
  Int128 rest = a.mantissa % divisor;
  for (int32_t scale = a.scale; scale < b.scale; ++scale) rest = rest * 10 % divisor;
  out = {rest, std::max(a.scale, b.scale)};
  return true;
}

bool round(const Decimal& number, int64_t places, Decimal& out) {
  if (places >= number.scale) {
    out = number;
    return true;
  }
  if (places < number.scale - Decimal::most_digits) {
    out = {};
    return true;
  }
  const Int128 unit = wide_powers[static_cast<size_t>(number.scale - places)];
  const Int128 rounded = (magnitude_of(number) + unit / 2) / unit;
  return fit(number.mantissa < 0 ? -rounded : rounded, places, out);
}

bool to_integer(const Decimal& number, int64_t& out) {
  Decimal whole = number.scale > 0 ? normalized(number) : number;
  if (whole.scale > 0 || !shift_left(whole.mantissa, -whole.scale)) return false;
  out = static_cast<int64_t>(whole.mantissa);
  return fits_word(whole);
}

bool Threshold::bounds_any(const Decimal& number) const {
  return std::is_lteq(general::compare(abs(number), value_));
}

Threshold::Threshold(const Decimal& value) : value_(value) {
  const Decimal plain = normalized(value);
  for (Units& near : units_) {
    const Decimal scaled(plain.mantissa, plain.scale - static_cast<int32_t>(usable_scales_));
    Decimal units;
    int64_t whole = 0;
    if (!round(scaled, 0, units) || !to_integer(units, whole) || whole == INT64_MIN ||
        whole == INT64_MAX)
      break;
    near = {whole - (scaled < units), whole + (scaled > units)};
    ++usable_scales_;
  }
}

}  // namespace mrclean
