#pragma once

#include <array>

#include "core/base/decimal_digits.h"
#include "core/base/time.h"
#include "core/base/vector/stencils.h"

namespace mrclean {

// The fast path of parse_time: the fourteen digits of a year, month, day, hour, minute and second,
// and then two marks. A whole column can be read into them at once, and written from them.
class TimeDigits {
 public:
  static constexpr size_t is_only_date_lane = 14;
  static constexpr size_t year_is_last_lane = 15;

  // The spellings that are only numbers, with no fraction.
  static const Stencils& stencils();

  // A view of what the stencils read.
  explicit TimeDigits(const Lanes& digits)
      : digits_(reinterpret_cast<const char*>(&digits)),
        date_(pairs_of_digits(load<uint64_t>(digits_))),
        clock_(pairs_of_digits(load<uint64_t>(digits_ + 8))) {}

  // False means only that general::parse_time must decide, as it does for 29 February.
  // The functions below are for digits that are a time.
  bool is_time(TimeOfDay time_of_day) const {
    static constexpr std::array<uint8_t, 100> month_sizes = {0,  31, 28, 31, 30, 31, 30,
                                                             31, 31, 30, 31, 30, 31};
    const uint64_t most_marks = time_of_day == TimeOfDay::optional ? 11 : 1;
    const uint64_t most = most_marks << 48 | uint64_t{59} << 32 | 59 << 16 | 23;
    const bool too_large = ((most - clock_) & 0x8000800080008000) != 0;
    return !too_large && day() - 1U < month_sizes[month()];
  }

  DateOrder order() const {
    const bool is_plain = (digits_[year_is_last_lane] == 0) | (day() == month());
    static_assert(DateOrder{0} == DateOrder::plain && DateOrder{1} == DateOrder::month_first_only &&
                  DateOrder{3} == DateOrder::either);
    return static_cast<DateOrder>((3 - 2 * (day() > 12)) * !is_plain);
  }

  CivilTime time() const {
    return {static_cast<uint16_t>(pair(date_, 0) * 100 + pair(date_, 1)),
            month(),
            day(),
            pair(clock_, 0),
            pair(clock_, 1),
            pair(clock_, 2)};
  }

  char* write(char* out, const TimeWriter& writer) const {
    if (!writer.is_form()) return writer.write_directives(out, time());
    return writer.fill_form(out, [&](size_t index) {
      return static_cast<uint16_t>(load<uint16_t>(digits_ + 2 * index) | '0' << 8 | '0');
    });
  }

 private:
  static uint8_t pair(uint64_t pairs, int index) {
    return static_cast<uint8_t>(pairs >> 16 * index);
  }
  uint8_t month() const { return pair(date_, 2); }
  uint8_t day() const { return pair(date_, 3); }

  const char* digits_;
  uint64_t date_;
  uint64_t clock_;
};

}  // namespace mrclean
