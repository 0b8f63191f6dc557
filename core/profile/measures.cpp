#include "core/profile/measures.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/characters.h"
#include "core/base/vector/lanes.h"
#include "core/profile/spelling.h"

namespace mrclean {
namespace {

// Near enough for a histogram, and within what one takes.
double to_double(const Decimal& number) {
  if (fits_word(number) && static_cast<uint32_t>(number.scale) <= 16) [[likely]] {
    return static_cast<double>(static_cast<int64_t>(number.mantissa)) /
           static_cast<double>(power_of_ten(static_cast<uint32_t>(number.scale)));
  }
  return static_cast<double>(number.mantissa) * std::pow(10, -std::clamp(number.scale, -110, 150));
}

void add_to(Range<CivilTime>& times, const CivilTime& time, uint64_t count) {
  times.include(time);
  times.histogram.add(static_cast<double>(time.unix_seconds()), count);
}

std::string text_of(const std::string& text) { return shown_text(text); }

std::string text_of(const Decimal& number) {
  std::array<char, Decimal::longest_text> text;
  return {text.data(), write_decimal(text.data(), number)};
}

std::string text_of(const CivilTime& time) {
  static const TimeWriter writer("%Y-%m-%d %H:%M:%S");
  std::string text(writer.longest(), ' ');
  return {text.data(), writer.write(text.data(), time)};
}

template <typename Value>
void describe(const Range<Value>& range, ColumnProfile& profile) {
  if (!range.least) return;
  profile.least = text_of(*range.least);
  profile.greatest = text_of(*range.greatest);
  profile.histogram = range.histogram;
}

}  // namespace

Trait Measures::add(std::string_view text, uint64_t count, char point, const Nulls& nulls) {
  texts_.include(text.substr(0, kept_size));
  const bool is_ascii = !holds_any(text, [](Lanes bytes) { return bytes > 0x7F; });
  texts_.histogram.add(static_cast<double>(is_ascii ? text.size() : count_characters(text)), count);

  text = trim(text);
  if (nulls.contains(Field(text))) return Trait::spaced_null;
  if (!is_digit(text[0]) && (text[0] < '+' || text[0] > '.')) return Trait::text;  // , - between
  Decimal number;
  // No number has a colon, and most times do, near their end.
  const bool has_clock = text.size() > 3 && text[text.size() - 3] == ':';
  if (!has_clock && parse_decimal(text, point, number) == NumberStatus::ok) {
    numbers_.include(number);
    numbers_.histogram.add(to_double(number), count);
    has_fractions_ |= number.scale > 0;
    return Trait::number;
  }
  if (const Trait trait = add_time(text, count); trait != Trait::text) return trait;
  if (point == '.' && has_grouped_digits(text)) return Trait::grouped;
  return parse_decimal(text, point == '.' ? ',' : '.', number) == NumberStatus::ok
             ? Trait::other_point
             : Trait::text;
}

Trait Measures::add_time(std::string_view text, uint64_t count) {
  CivilTime time;
  Fit order{};
  if (!parse_time(text, {}, time, order)) {
    if (!parse_day_first(text, time)) return Trait::text;
    add_to(day_first_times_, time, count);
    return Trait::day_first;
  }
  add_to(times_, time, count);
  if (order == Fit::only_this) return Trait::month_first;
  if (order == Fit::both) std::swap(time.month, time.day);
  add_to(day_first_times_, time, count);
  return order == Fit::both ? Trait::either_first : Trait::time;
}

void Measures::merge(const Measures& other) {
  texts_.merge(other.texts_);
  numbers_.merge(other.numbers_);
  times_.merge(other.times_);
  day_first_times_.merge(other.day_first_times_);
  has_fractions_ |= other.has_fractions_;
}

void Measures::finish(ColumnProfile& profile) const {
  switch (profile.type) {
    case ColumnType::number: describe(numbers_, profile); break;
    case ColumnType::time:
      describe(profile.is_day_first ? day_first_times_ : times_, profile);
      break;
    case ColumnType::text: describe(texts_, profile); break;
  }
  if (profile.type != ColumnType::number || !has_fractions_) profile.histogram.widen_to_units();
}

}  // namespace mrclean
