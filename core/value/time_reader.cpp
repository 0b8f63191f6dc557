#include <algorithm>
#include <chrono>

#include "core/base/error.h"
#include "core/value/time.h"
#include "core/value/time_cursor.h"

namespace mrclean {
namespace {

namespace chrono = std::chrono;

// One text on its way through a pattern.
class Reading {
 public:
  explicit Reading(std::string_view text) : text_(text) {}

  // A space stands for any number of them, as in strptime.
  bool take_text(std::string_view literal) {
    return std::ranges::all_of(literal, [&](const char& c) {
      if (is_space(c)) text_.skip_spaces();
      return is_space(c) || text_.take({&c, 1});
    });
  }

  bool take_conversion(char conversion) {
    text_.skip_spaces();
    uint8_t ignored = 0;
    switch (conversion) {
      case 'Y': return text_.take_number(4, 4, time_.year);
      case 'y': return take_short_year();
      case 'm': return text_.take_number(1, 2, time_.month);
      case 'b':
      case 'B': return take_name(month_names, time_.month);
      case 'd': return text_.take_number(1, 2, time_.day);
      case 'j': return text_.take_number(1, 3, day_of_year_) && day_of_year_ > 0;
      case 'a':
      case 'A': return take_name(weekday_names, ignored);
      case 'u':
      case 'w': return text_.take_number(1, 1, ignored);
      case 'H':
      case 'I': return text_.take_number(1, 2, time_.hour);
      case 'p':
      case 'P': return has_half_day_ = text_.take_half_day(half_day_);
      case 'M': return text_.take_number(1, 2, time_.minute);
      case 'S': return text_.take_number(1, 2, time_.second);
      case 'f': return text_.take_fraction(time_.nanosecond);
      case 's': return take_unix_seconds();
      case 'z': return take_offset();
      case 'Z': return text_.take_letters();
      default: return true;
    }
  }

  bool finish(CivilTime& out) {
    if (has_half_day_ && !place_in_half_day(time_.hour, half_day_)) return false;
    if (day_of_year_ > 0) {
      const chrono::year year(time_.year);
      const chrono::year_month_day date =
          chrono::sys_days(year / 1 / 1) + chrono::days(day_of_year_ - 1);
      if (date.year() != year) return false;
      set_date(date);
    }
    out = time_;
    return text_.at_end() && time_.is_valid();
  }

 private:
  void set_date(const chrono::year_month_day& date) {
    time_.year = static_cast<uint16_t>(static_cast<int>(date.year()));
    time_.month = static_cast<uint8_t>(static_cast<unsigned>(date.month()));
    time_.day = static_cast<uint8_t>(static_cast<unsigned>(date.day()));
  }

  bool take_short_year() {
    if (!text_.take_number(2, 2, time_.year)) return false;
    time_.year += time_.year < 69 ? 2000 : 1900;  // as POSIX has it
    return true;
  }

  // In full or by three letters. `number` counts from 1.
  bool take_name(std::span<const std::string_view> names, uint8_t& number) {
    number = 0;
    return std::ranges::any_of(names, [&](std::string_view name) {
      ++number;
      if (!text_.take(name.substr(0, 3))) return false;
      text_.take(name.substr(3));
      return true;
    });
  }

  bool take_unix_seconds() {
    const bool negative = text_.take("-");
    int64_t count = 0;
    if (!text_.take_number(1, 12, count)) return false;
    const chrono::sys_seconds instant(chrono::seconds(negative ? -count : count));
    const chrono::sys_days day = chrono::floor<chrono::days>(instant);
    if (day < chrono::sys_days(chrono::year(0) / 1 / 1) ||
        day > chrono::sys_days(chrono::year(9999) / 12 / 31)) {
      return false;
    }
    set_date(day);
    const chrono::hh_mm_ss clock(instant - day);
    time_.hour = static_cast<uint8_t>(clock.hours().count());
    time_.minute = static_cast<uint8_t>(clock.minutes().count());
    time_.second = static_cast<uint8_t>(clock.seconds().count());
    return true;
  }

  // Z, +08, +0800 or +08:00. It is not applied.
  bool take_offset() {
    if (text_.take("Z")) return true;
    uint8_t ignored = 0;
    if (!(text_.take("+") || text_.take("-")) || !text_.take_number(2, 2, ignored)) return false;
    const bool needs_minutes = text_.take(":");
    return text_.take_number(2, 2, ignored) || !needs_minutes;
  }

  TimeCursor text_;
  CivilTime time_;
  bool has_half_day_ = false;
  uint8_t half_day_ = 0;
  uint16_t day_of_year_ = 0;
};

}  // namespace

TimeReader::TimeReader(std::string_view pattern) : directives_(parse_time_pattern(pattern)) {
  const auto has = [&](char conversion) {
    return std::ranges::count(directives_, conversion, &TimeDirective::conversion) > 0;
  };
  for (const char conversion : {'C', 'G', 'g', 'U', 'V', 'W'}) {
    if (!has(conversion)) continue;
    throw usage_error("the time pattern {} has %{}, which can only be written; read with %Y %m %d",
                      in_quotes(pattern), conversion);
  }
  if (has('I') && !has('p') && !has('P')) {
    throw usage_error("the time pattern {} has a 12-hour clock but no AM or PM; add %p, or use %H",
                      in_quotes(pattern));
  }
}

bool TimeReader::read(std::string_view text, CivilTime& out) const {
  Reading reading(text);
  for (const TimeDirective& directive : directives_) {
    if (!reading.take_text(directive.text) || !reading.take_conversion(directive.conversion)) {
      return false;
    }
  }
  return reading.finish(out);
}

}  // namespace mrclean
