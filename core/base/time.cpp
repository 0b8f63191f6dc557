#include "core/base/time.h"

#include <bit>
#include <utility>

#include "core/base/lanes.h"
#include "core/base/time_cursor.h"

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

// The first sixteen bytes of a text, with 0 for all that is no digit. So the same two loads read a
// number of one digit or of two, and its width, which is random, needs no branch.
class Digits {
 public:
  explicit Digits(const char* padded) {
    const Lanes values = load<Lanes>(padded) - '0';
    others_ = lane_bits(values > 9);
    store(values_.data() + 1, values & std::bit_cast<Lanes>(values <= 9));
  }

  // A bit for each byte that is no digit.
  uint32_t others() const { return others_; }
  uint8_t two_before(size_t end) const {
    return static_cast<uint8_t>(values_[end - 1] * 10 + values_[end]);
  }
  uint16_t four_before(size_t end) const {
    return static_cast<uint16_t>(two_before(end - 2) * 100 + two_before(end));
  }

 private:
  std::array<char, 1 + lane_count> values_{};  // behind a 0
  uint32_t others_;
};

// Numbers only, with no fraction and not 29 February. False means only that it is not that kind.
bool parse_common_time(std::string_view padded, CivilTime& out, DateOrder& order) {
  static constexpr std::array<uint8_t, 100> month_sizes = {0,  31, 28, 31, 30, 31, 30,
                                                           31, 31, 30, 31, 30, 31};
  static constexpr std::array orders = {DateOrder::either, DateOrder::month_first_only,
                                        DateOrder::plain, DateOrder::plain};
  constexpr size_t shortest = std::string_view("7/1/2017 0:45").size();
  const char* text = padded.data();
  size_t size = padded.size();
  if (size < shortest) return false;
  uint8_t second = 0;
  if (text[size - 6] == ':') {
    size -= 3;
    if (text[size] != ':' || !is_digit(text[size + 1]) || !is_digit(text[size + 2])) return false;
    second = static_cast<uint8_t>((text[size + 1] - '0') * 10 + (text[size + 2] - '0'));
  }

  // Where each part ends.
  size_t year = 4;
  size_t month = 0;
  size_t day = 0;
  size_t date = 0;
  const Digits digits(text);
  const bool year_first = (digits.others() & 0xF) == 0;
  if (year_first) {
    month = 6 + is_digit(text[6]);
    date = day = month + 2 + is_digit(text[month + 2]);
    const bool known_separator = text[year] >= '-' && text[year] <= '/';  // '.' lies between
    if (!known_separator || text[month] != text[year]) return false;
  } else {
    month = 1 + is_digit(text[1]);
    day = month + 2 + is_digit(text[month + 2]);
    date = year = day + 5;
    if (text[month] != '/' || text[day] != '/') return false;
  }
  const size_t hour = size - 3;
  if (hour - date - 2 > 1 || text[hour] != ':' || (text[date] != ' ' && text[date] != 'T') ||
      (digits.others() & ((1U << size) - 1)) !=
          (1U << year | 1U << month | 1U << day | 1U << hour)) {
    return false;
  }

  out = {digits.four_before(year), digits.two_before(month), digits.two_before(day),
         digits.two_before(hour),  digits.two_before(size),  second};
  order = year_first ? DateOrder::plain : orders[(out.day > 12) + 2U * (out.day == out.month)];
  return out.day - 1U < month_sizes[out.month] && out.hour < 24 && out.minute < 60 && second < 60;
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

bool parse_time(std::string_view padded, CivilTime& out, DateOrder& order, TimeOfDay time_of_day) {
  return parse_common_time(padded, out, order) ||
         general::parse_time(padded, out, order, time_of_day);
}

}  // namespace mrclean
