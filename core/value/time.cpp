#include "core/value/time.h"

#include "core/value/time_cursor.h"

namespace mrclean {
namespace {

DateOrder order_of(const CivilTime& month_first) {
  if (month_first.month == month_first.day) return DateOrder::plain;
  CivilTime day_first = month_first;
  std::swap(day_first.month, day_first.day);
  if (!day_first.date().ok()) {
    return month_first.date().ok() ? DateOrder::month_first_only : DateOrder::plain;
  }
  return month_first.date().ok() ? DateOrder::either : DateOrder::day_first_only;
}

bool take_date(TimeCursor& text, CivilTime& out, DateOrder& order) {
  const auto take_month_and_day = [&](std::string_view between) {
    return text.take_number(1, 2, out.month) && text.take(between) &&
           text.take_number(1, 2, out.day);
  };
  if (text.take_number(4, 4, out.year)) {
    for (const std::string_view separator : {"-", "/", "."}) {
      if (text.take(separator)) return take_month_and_day(separator);
    }
    return text.take("年") && take_month_and_day("月") && text.take("日");
  }
  if (!take_month_and_day("/") || !text.take("/") || !text.take_number(4, 4, out.year)) {
    return false;
  }
  order = order_of(out);
  return true;
}

bool take_time_of_day(TimeCursor& text, CivilTime& out) {
  if (!text.take_number(1, 2, out.hour) || !text.take(":") || !text.take_number(1, 2, out.minute)) {
    return false;
  }
  if (text.take(":")) {
    if (!text.take_number(1, 2, out.second)) return false;
    if (text.take(".") && !text.take_fraction(out.nanosecond)) return false;
  }
  text.skip_spaces();
  uint8_t half_day = 0;
  return !text.take_half_day(half_day) || place_in_half_day(out.hour, half_day);
}

}  // namespace

bool general::parse_time(std::string_view text, CivilTime& out, DateOrder& order,
                         TimeOfDay time_of_day) {
  out = {};
  order = DateOrder::plain;
  TimeCursor rest(text);
  if (!take_date(rest, out, order)) return false;
  if (rest.at_end()) return time_of_day == TimeOfDay::optional && out.is_valid();
  return (rest.take(" ") || rest.take("T")) && take_time_of_day(rest, out) && rest.at_end() &&
         out.is_valid();
}

}  // namespace mrclean
