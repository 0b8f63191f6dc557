#include "core/value/decimal_sum.h"

#include <algorithm>

namespace mrclean {
namespace {

// A number without a sign, the lowest word first.
using Words = std::span<uint64_t, 3>;
using ConstWords = std::span<const uint64_t, 3>;

// These two return false on overflow.
bool add_to(Words sum, ConstWords term) {
  Uint128 carry = 0;
  for (size_t i = 0; i < sum.size(); ++i, carry >>= 64) {
    carry += Uint128{sum[i]} + term[i];
    sum[i] = static_cast<uint64_t>(carry);
  }
  return carry == 0;
}

bool multiply_by(Words number, uint64_t factor) {
  Uint128 carry = 0;
  for (uint64_t& word : number) {
    carry += Uint128{word} * factor;
    word = static_cast<uint64_t>(carry);
    carry >>= 64;
  }
  return carry == 0;
}

// Returns the remainder.
uint64_t divide_by(Words number, uint64_t divisor) {
  Uint128 rest = 0;
  for (size_t i = number.size(); i-- > 0; rest %= divisor) {
    rest = rest << 64 | number[i];
    number[i] = static_cast<uint64_t>(rest / divisor);
  }
  return static_cast<uint64_t>(rest);
}

bool fit_words(Words magnitude, bool negative, int32_t scale, Decimal& out) {
  for (; magnitude[2] != 0 || magnitude[1] >> 63 != 0; --scale) {
    if (divide_by(magnitude, 10) != 0) return false;
  }
  const Int128 mantissa = Int128{magnitude[1]} << 64 | magnitude[0];
  return fit(negative ? -mantissa : mantissa, scale, out);
}

}  // namespace

DecimalSum::DecimalSum(const Decimal& term) : scale_(term.scale) {
  const Int128 digits = abs(term).mantissa;
  sides_[term.mantissa < 0] = {static_cast<uint64_t>(digits), static_cast<uint64_t>(digits >> 64)};
}

void DecimalSum::add_in_general(const Decimal& term) { merge(DecimalSum(term)); }

void DecimalSum::raise_scale(int32_t scale) {
  for (Magnitude& side : sides_) {
    for (int32_t at = scale_; at < scale && side != Magnitude{}; ++at) {
      if (!multiply_by(side, 10)) overflowed_ = 1;
    }
  }
  scale_ = scale;
}

void DecimalSum::merge(DecimalSum other) {
  if (scale_ < other.scale_) raise_scale(other.scale_);
  if (other.scale_ < scale_) other.raise_scale(scale_);
  if (!add_to(sides_[0], other.sides_[0]) || !add_to(sides_[1], other.sides_[1])) overflowed_ = 1;
  overflowed_ |= other.overflowed_;
}

bool DecimalSum::is_negative() const {
  const auto& [gains, losses] = sides_;
  return std::lexicographical_compare(gains.rbegin(), gains.rend(), losses.rbegin(), losses.rend());
}

DecimalSum::Magnitude DecimalSum::magnitude() const {
  // larger - smaller is ~(~larger + smaller).
  const auto complement = [](Magnitude words) {
    return Magnitude{~words[0], ~words[1], ~words[2]};
  };
  const bool negative = is_negative();
  Magnitude sum = complement(sides_[negative]);
  add_to(sum, sides_[!negative]);
  return complement(sum);
}

bool DecimalSum::total(Decimal& out) const {
  if (is_narrow() && overflowed_ == 0) return fit(Int128{sides_[0][0]} - sides_[1][0], scale_, out);
  Magnitude digits = magnitude();
  return overflowed_ == 0 && fit_words(digits, is_negative(), scale_, out);
}

bool DecimalSum::mean(uint64_t count, Decimal& out) const {
  if (overflowed_ != 0 || count == 0) return false;
  if (Decimal sum; total(sum)) return divide(sum, Decimal(count, 0), out);

  // The total has too many digits, but the mean is cut to its places and may well fit.
  Magnitude digits = magnitude();
  int32_t scale = scale_;
  for (; scale <= Decimal::quotient_places; ++scale) {
    if (!multiply_by(digits, 10)) return false;
  }
  uint64_t first_cut_digit = 0;
  bool more_was_cut = divide_by(digits, count) != 0;
  for (; scale > Decimal::quotient_places; --scale) {
    more_was_cut |= first_cut_digit != 0;
    first_cut_digit = divide_by(digits, 10);
  }
  if (first_cut_digit > 5 || (first_cut_digit == 5 && (more_was_cut || digits[0] % 2 != 0))) {
    add_to(digits, Magnitude{1});
  }
  return fit_words(digits, is_negative(), scale, out);
}

// The scale and two flags, then the lowest word of each side, or all three if it is wide.
char* DecimalSum::save(char* out) const {
  const bool wide = !is_narrow();
  out = write_varint(out, (scale_ - no_scale) * 4 + overflowed_ * 2 + wide);
  for (const Magnitude& side : sides_) {
    for (const uint64_t word : std::span(side).first(wide ? 3 : 1)) out = write_varint(out, word);
  }
  return out;
}

DecimalSum DecimalSum::restore(const char*& in) {
  DecimalSum sum;
  const uint64_t head = read_varint(in);
  sum.scale_ = static_cast<int32_t>(head / 4) + no_scale;
  sum.overflowed_ = head / 2 % 2;
  for (Magnitude& side : sum.sides_) {
    for (uint64_t& word : std::span(side).first(head % 2 == 1 ? 3 : 1)) word = read_varint(in);
  }
  return sum;
}

DecimalSum CompactSum::whole() const {
  if (scale_ == moved) return *std::bit_cast<const DecimalSum*>(sides_[0]);
  DecimalSum sum;
  sum.sides_ = {{{sides_[0]}, {sides_[1]}}};
  sum.scale_ = scale_;
  return sum;
}

void CompactSum::add_in_general(const Decimal& term, Arena& arena) {
  if (scale_ == moved) return std::bit_cast<DecimalSum*>(sides_[0])->add(term);
  DecimalSum sum = whole();
  sum.add_in_general(term);
  if (sum.is_narrow() && sum.overflowed_ == 0) {
    sides_ = {sum.sides_[0][0], sum.sides_[1][0]};
    scale_ = sum.scale_;
  } else {
    sides_[0] = std::bit_cast<uint64_t>(new (arena.array<DecimalSum>(1).data()) DecimalSum(sum));
    scale_ = moved;
  }
}

}  // namespace mrclean
