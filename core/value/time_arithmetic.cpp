#include "core/value/time_arithmetic.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace mrclean {
namespace {

namespace chrono = std::chrono;

constexpr int64_t nanoseconds_a_second = 1'000'000'000;
constexpr int64_t seconds_a_day = 86'400;
// Any more would leave the years, from whichever of them it began.
constexpr int64_t most_months = int64_t{12} * 10'000;
constexpr int64_t most_seconds = most_months * 31 * seconds_a_day;

// What the clock would show, as by CivilTime::clock_seconds. It need not be within the years.
int64_t clock_after_months(const CivilTime& time, int64_t months) {
  const chrono::year_month_day date = time.date();
  const chrono::year_month month = date.year() / date.month() + chrono::months(months);
  const chrono::day day = std::min(date.day(), (month / chrono::last).day());
  const chrono::days moved = chrono::sys_days(month / day) - chrono::sys_days(date);
  return time.clock_seconds() + moved.count() * seconds_a_day;
}

bool add_months(const Decimal& count, int64_t months_each, CivilTime& time) {
  int64_t whole = 0;
  if (!to_integer(count, whole) || whole < -most_months / months_each ||
      whole > most_months / months_each)
    return false;
  return time.set_clock_seconds(clock_after_months(time, whole * months_each));
}

bool add_seconds(const Decimal& count, int64_t seconds_each, CivilTime& time) {
  constexpr int32_t nanosecond_places = 9;
  Decimal seconds;
  if (!multiply(count, Decimal(seconds_each), seconds) || abs(seconds) > Decimal(most_seconds) ||
      !round(seconds, nanosecond_places, seconds))
    return false;
  if (seconds.scale == 0)
    return time.set_clock_seconds(time.clock_seconds() + static_cast<int64_t>(seconds.mantissa));

  const auto zeros = static_cast<size_t>(nanosecond_places - seconds.scale);
  const Int128 total = seconds.mantissa * powers_of_ten<Int128, 39>[zeros] + time.nanosecond;
  const Int128 fraction =
      (total % nanoseconds_a_second + nanoseconds_a_second) % nanoseconds_a_second;
  time.nanosecond = static_cast<uint32_t>(fraction);
  const auto whole = static_cast<int64_t>((total - fraction) / nanoseconds_a_second);
  return time.set_clock_seconds(time.clock_seconds() + whole);
}

}  // namespace

bool add_units(const Decimal& count, const TimeUnit& unit, CivilTime& time) {
  return unit.months > 0 ? add_months(count, unit.months, time)
                         : add_seconds(count, unit.seconds, time);
}

int64_t whole_units_between(const CivilTime& from, const CivilTime& to, const TimeUnit& unit) {
  // Both are put on the clock of `from`.
  const int64_t shift = from.zone == to.zone ? from.offset - to.offset : 0;
  const std::pair end(to.clock_seconds() + shift, to.nanosecond);
  const int64_t direction = end < std::pair(from.clock_seconds(), from.nanosecond) ? -1 : 1;
  const auto passes_end = [&](int64_t clock) {
    const std::pair moved(clock, from.nanosecond);
    return direction > 0 ? moved > end : moved < end;
  };
  if (unit.months == 0) {
    const int64_t seconds = end.first - from.clock_seconds();
    return (passes_end(end.first) ? seconds - direction : seconds) / unit.seconds;
  }
  // The shift may carry the end into the next month.
  int64_t months = (to.year - from.year) * 12 + (to.month - from.month) + direction;
  while (passes_end(clock_after_months(from, months))) months -= direction;
  return months / unit.months;
}

}  // namespace mrclean
