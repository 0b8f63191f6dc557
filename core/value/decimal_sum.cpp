#include "core/value/decimal_sum.h"

#include <algorithm>
#include <type_traits>

namespace mrclean {
namespace {

constexpr int32_t digits_in_word = 18;

void append_zeros(WideUnsigned& number, int32_t count) {
  for (; count > 0; count -= digits_in_word) {
    const auto step = static_cast<size_t>(std::min(count, digits_in_word));
    number.multiply(static_cast<uint64_t>(power_of_ten(step)));
  }
}

// A magnitude that loses its last digits one after another, and is then rounded once.
class Rounding {
 public:
  // `is_inexact` says that something beyond its last digit was already lost.
  Rounding(const WideUnsigned& digits, int32_t scale, bool is_inexact)
      : digits_(digits), scale_(scale), more_was_cut_(is_inexact) {}

  // Cuts until there are no more than `most_digits`, or no more than `least_places`.
  void cut_to(size_t most_digits, int32_t least_places) {
    const WideUnsigned limit(static_cast<Uint128>(powers_of_ten<Int128, 39>[most_digits]));
    while (digits_ >= limit && scale_ > least_places) cut_digit();
  }

  // Rounds half to even, to what a Decimal holds.
  bool finish(bool is_negative, Decimal& out) {
    cut_to(Decimal::most_digits, INT32_MIN);
    while (scale_ > Decimal::most_scale) cut_digit();
    auto mantissa = static_cast<Int128>(digits_.narrowed());
    constexpr uint64_t half = 5;
    const bool is_tie = last_cut_ == half && !more_was_cut_;
    const bool rounds_up = is_tie ? mantissa % 2 != 0 : last_cut_ >= half;
    if (rounds_up) ++mantissa;
    return fit(is_negative ? -mantissa : mantissa, scale_, out);
  }

 private:
  void cut_digit() {
    more_was_cut_ |= last_cut_ != 0;
    last_cut_ = digits_.divide(10);
    --scale_;
  }

  WideUnsigned digits_;
  int32_t scale_;
  uint64_t last_cut_ = 0;
  bool more_was_cut_;
};

}  // namespace

void DecimalSum::add_in_general(const Decimal& term) {
  raise_scale(term.scale);
  WideUnsigned digits(static_cast<Uint128>(abs(term).mantissa));
  append_zeros(digits, scale_ - term.scale);
  sides_[term.mantissa < 0].add(digits);
}

void DecimalSum::raise_scale(int32_t scale) {
  if (scale <= scale_) return;
  if (scale_ != no_scale) {
    for (WideUnsigned& side : sides_) append_zeros(side, scale - scale_);
  }
  scale_ = scale;
}

void DecimalSum::merge(DecimalSum other) {
  raise_scale(other.scale_);
  other.raise_scale(scale_);
  sides_[gains].add(other.sides_[gains]);
  sides_[losses].add(other.sides_[losses]);
}

WideUnsigned DecimalSum::magnitude() const {
  const bool negative = is_negative();
  WideUnsigned difference = sides_[negative];
  difference.subtract(sides_[!negative]);
  return difference;
}

bool DecimalSum::narrow_total(Decimal& out) const {
  const Int128 difference = Int128{sides_[gains].words()[0]} - sides_[losses].words()[0];
  return is_narrow() && fit(difference, scale_, out);
}

bool DecimalSum::total(Decimal& out) const {
  return narrow_total(out) || Rounding(magnitude(), scale_, false).finish(is_negative(), out);
}

bool DecimalSum::mean(uint64_t count, Decimal& out) const {
  if (count == 0) return false;
  Decimal sum;
  if (narrow_total(sum) && divide(sum, Decimal(count, 0), out)) return true;

  // With these zeros, any quotient has more digits and more places than are kept.
  constexpr int32_t spare_places = 30;
  const int32_t scale = std::max(scale_, Decimal::quotient_places) + spare_places;
  WideUnsigned digits = magnitude();
  append_zeros(digits, scale - scale_);
  const bool is_inexact = digits.divide(count) != 0;
  Rounding mean(digits, scale, is_inexact);
  mean.cut_to(Decimal::quotient_digits, Decimal::quotient_places);
  return mean.finish(is_negative(), out);
}

// All is saved as varints. The first holds the scale, and in its lowest bit whether the sum is
// wide. Each side follows with its lowest word and, in a wide sum, the count of its other words and
// those.
char* DecimalSum::save(char* out) const {
  const bool is_wide = !is_narrow();
  out = write_varint(out, (scale_ - no_scale) * 2 + is_wide);
  for (const WideUnsigned& side : sides_) {
    out = write_varint(out, side.words()[0]);
    if (!is_wide) continue;
    out = write_varint(out, side.words().size() - 1);
    for (const uint64_t word : side.words().subspan(1)) out = write_varint(out, word);
  }
  return out;
}

DecimalSum DecimalSum::restore(const char*& in) {
  DecimalSum sum;
  const uint64_t head = read_varint(in);
  const bool is_wide = head % 2 == 1;
  sum.scale_ = static_cast<int32_t>(head / 2) + no_scale;
  for (WideUnsigned& side : sum.sides_) {
    side.lowest_word() = read_varint(in);
    if (!is_wide) continue;
    for (uint64_t left = read_varint(in); left > 0; --left) side.push_word(read_varint(in));
  }
  return sum;
}

DecimalSum CompactSum::whole() const {
  DecimalSum sum;
  if (scale_ == moved) {
    sum = *std::bit_cast<const DecimalSum*>(sides_[0]);
  } else {
    for (size_t side = 0; side < sides_.size(); ++side)
      sum.sides_[side].lowest_word() = sides_[side];
    sum.scale_ = scale_;
  }
  return sum;
}

void CompactSum::add_in_general(const Decimal& term, Arena& arena) {
  if (scale_ == moved) return std::bit_cast<DecimalSum*>(sides_[0])->add(term);
  DecimalSum sum = whole();
  sum.add_in_general(term);
  if (sum.is_narrow()) {
    for (size_t side = 0; side < sides_.size(); ++side)
      sides_[side] = sum.sides_[side].lowest_word();
    scale_ = sum.scale_;
    return;
  }
  static_assert(std::is_trivially_destructible_v<DecimalSum>);
  void* room = arena.array<uint64_t>(sizeof(DecimalSum) / sizeof(uint64_t)).data();
  sides_[0] = std::bit_cast<uint64_t>(new (room) DecimalSum(sum));
  scale_ = moved;
}

}  // namespace mrclean
