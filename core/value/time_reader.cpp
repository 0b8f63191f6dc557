#include <algorithm>

#include "core/base/error.h"
#include "core/value/time_cursor.h"

namespace mrclean {
namespace {

// One text on its way through a pattern.
class PatternMatch {
 public:
  PatternMatch(std::string_view text, FirstYear first_year)
      : text_(text), first_year_(first_year) {}

  // A space stands for any number of them, as in strptime.
  bool take_text(std::string_view literal) {
    for (const char& c : literal) {
      if (is_space(c)) {
        text_.skip_spaces();
      } else if (!text_.take({&c, 1})) {
        return false;
      }
    }
    return true;
  }

  bool take_conversion(const TimeDirective& directive) {
    if (directive.conversion != 0) text_.skip_spaces();
    uint8_t ignored = 0;
    switch (directive.conversion) {
      case 'Y': return text_.take_number(4, 4, time_.year);
      case 'y': return take_short_year();
      case 'q': return take_quarter();
      case 'm': return text_.take_number(1, 2, time_.month);
      case 'b':
      case 'B': return text_.take_name(DateWordKind::month, time_.month);
      case 'd': return text_.take_number(1, 2, time_.day);
      case 'j': return text_.take_number(1, 3, day_of_year_) && day_of_year_ > 0;
      case 'a':
      case 'A': return text_.take_name(DateWordKind::weekday, ignored);
      case 'u':
      case 'w': return text_.take_number(1, 1, ignored);
      case 'H':
      case 'I': return text_.take_number(1, 2, time_.hour);
      case 'p':
      case 'P': return take_half_day();
      case 'M': return text_.take_number(1, 2, time_.minute);
      case 'S': return text_.take_number(1, 2, time_.second);
      case 'f': return text_.take_fraction(time_.nanosecond);
      case 's': return take_unix_time(directive);
      case 'z': return text_.take_offset(time_);
      case 'Z': return take_zone_name();
      default: return true;
    }
  }

  bool finish(CivilTime& out) {
    if (has_half_day_ && !place_in_half_day(time_.hour, half_day_)) return false;
    if (day_of_year_ > 0) {
      const uint16_t year = time_.year;
      time_.month = 1;
      time_.day = 1;
      if (!time_.is_valid() ||
          !time_.set_clock_seconds(time_.clock_seconds() + (day_of_year_ - 1) * 86400) ||
          time_.year != year)
        return false;
    }
    if (is_unix_time_ && !time_.set_clock_seconds(time_.clock_seconds() + time_.offset))
      return false;
    out = time_;
    return text_.at_end() && time_.is_valid();
  }

 private:
  bool take_half_day() {
    has_half_day_ = true;
    return text_.take_half_day(half_day_);
  }

  bool take_short_year() {
    if (!text_.take_number(2, 2, time_.year)) return false;
    complete_short_year(first_year_, time_);
    return true;
  }

  // A quarter stands for its first month, unless a month is given too.
  bool take_quarter() {
    uint8_t quarter = 0;
    if (!text_.take_number(1, 1, quarter) || quarter < 1 || quarter > 4) return false;
    if (time_.month == 1) time_.month = static_cast<uint8_t>(3 * quarter - 2);
    return true;
  }

  bool take_unix_time(const TimeDirective& directive) {
    const bool negative = text_.take("-");
    const size_t joined_places = directive.has_point ? 0 : directive.places;
    Int128 count = 0;
    constexpr size_t most_digits_of_seconds = 12;
    if (!text_.take_number(1, most_digits_of_seconds + joined_places, count)) return false;
    auto seconds = static_cast<int64_t>(count / power_of_ten(joined_places));
    time_.nanosecond = static_cast<uint32_t>(count % power_of_ten(joined_places) *
                                             power_of_ten(9 - joined_places));
    if (TimeCursor ahead = text_;
        joined_places == 0 && ahead.take(".") && ahead.take_fraction(time_.nanosecond))
      text_ = ahead;
    if (negative) seconds = -seconds - (time_.nanosecond > 0);
    if (negative && time_.nanosecond > 0) time_.nanosecond = 1'000'000'000 - time_.nanosecond;
    is_unix_time_ = true;
    return time_.set_clock_seconds(seconds);
  }

  // An offset that the text also has says more than a name.
  bool take_zone_name() {
    CivilTime named;
    TimeCursor ahead = text_;
    const bool is_known = ahead.take_offset(named) && ahead.take_letters().empty();
    if (is_known) text_ = ahead;
    const std::string_view name = is_known ? "" : text_.take_letters();
    if (time_.zone != Zone::offset) {
      time_.zone = is_known ? Zone::offset : Zone::unknown;
      time_.offset = is_known ? named.offset : 0;
      time_.zone_name = is_known ? 0 : hash_of_zone_name(name);
    }
    return is_known || !name.empty();
  }

  TimeCursor text_;
  FirstYear first_year_;
  bool is_unix_time_ = false;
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

[[gnu::flatten]] bool TimeReader::read(std::string_view text, CivilTime& out,
                                       FirstYear first_year) const {
  PatternMatch reading(text, first_year);
  for (const TimeDirective& directive : directives_) {
    if (!reading.take_text(directive.text) || !reading.take_conversion(directive)) {
      return false;
    }
  }
  return reading.finish(out);
}

}  // namespace mrclean
