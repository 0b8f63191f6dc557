#pragma once

#include <cstddef>
#include <cstdint>

// This file says how numbers are held. Their arithmetic and text are in core/value/decimal.h.
namespace mrclean {

using Int128 = __int128;
using Uint128 = unsigned __int128;

// An exact number: mantissa / 10^scale. One value has many forms, such as 1.5 and 1.50.
struct Decimal {
  static constexpr int most_digits = 36;
  static constexpr int most_scale = 400;  // positive or negative, so that any printed double fits
  static constexpr int quotient_places = 12;
  static constexpr int quotient_digits = 9;  // a small quotient gets places until it has these
  static constexpr size_t longest_text = 1 + most_digits + most_scale;
  static constexpr size_t longest_key = 3 + most_digits / 2;

  Int128 mantissa = 0;
  int32_t scale = 0;

  constexpr Decimal() = default;
  constexpr explicit Decimal(int64_t whole) : mantissa(whole) {}
  constexpr Decimal(Int128 digits, int32_t places) : mantissa(digits), scale(places) {}
};

template <typename T>
struct Nullable {
  [[no_unique_address]] T value{};
  bool null = true;
};

using Number = Nullable<Decimal>;

}  // namespace mrclean
