#include "core/value/time.h"

#include <algorithm>

#include "core/value/time_cursor.h"

namespace mrclean {
namespace {

// `date` has its two numbers as they are read. With `are_both_usual`, one that fits both ways is
// counted as such.
Fit fit_of_date(const CivilTime& date, bool are_both_usual) {
  CivilTime swapped = date;
  std::swap(swapped.month, swapped.day);
  const Fit fit = fit_of(date.date().ok(), swapped.date().ok());
  return fit == Fit::both && (date.month == date.day || !are_both_usual) ? Fit::plain : fit;
}

bool take_month_name(TimeCursor& text, CivilTime& out) {
  if (!text.take_name(DateWordKind::month, out.month)) return false;
  constexpr uint8_t september = 9;
  if (out.month == september) text.take("t");
  text.take(".");
  return true;
}

// A comma, spaces, or both.
bool take_gap(TimeCursor& text) {
  const bool has_comma = text.take(",");
  return text.skip_spaces() || has_comma;
}

bool take_short_year(TimeCursor& text, FirstYear first_year, CivilTime& out) {
  if (!text.take_number(2, 2, out.year)) return false;
  complete_short_year(first_year, out);
  return true;
}

void skip_ordinal_ending(TimeCursor& text) {
  if (!text.at_letter()) return;
  for (const std::string_view ending : {"st", "nd", "rd", "th"}) {
    if (text.take(ending)) return;
  }
}

// 14 Mar 2024, 14-Mar-2024, 14-Mar-24 or March 14, 2024, perhaps after a weekday.
bool take_date_in_words(TimeCursor& text, FirstYear first_year, CivilTime& out) {
  const auto take_day = [&] {
    if (!text.take_number(1, 2, out.day)) return false;
    skip_ordinal_ending(text);
    return true;
  };
  if (uint8_t weekday = 0; text.take_name(DateWordKind::weekday, weekday) && !take_gap(text))
    return false;
  if (take_month_name(text, out)) {
    if (!take_gap(text) || !take_day() || !take_gap(text)) return false;
  } else {
    if (!take_day()) return false;
    if (text.take("-")) {
      return take_month_name(text, out) && text.take("-") &&
             (text.take_number(4, 4, out.year) || take_short_year(text, first_year, out));
    }
    if (!text.skip_spaces() || !take_month_name(text, out) || !take_gap(text)) return false;
  }
  return text.take_number(4, 4, out.year);
}

bool take_date(TimeCursor& text, TimeSpelling spelling, CivilTime& out, Fit& fit) {
  const TimeCursor start = text;
  const auto take_pair = [&](uint8_t& first, std::string_view between, uint8_t& second) {
    return text.take_number(1, 2, first) && text.take(between) && text.take_number(1, 2, second);
  };
  if (text.take_number(4, 4, out.year)) {
    for (const std::string_view separator : {"-", "/", "."}) {
      if (text.take(separator)) return take_pair(out.month, separator, out.day);
    }
    return text.take("年") && take_pair(out.month, "月", out.day) && text.take("日");
  }
#pragma GCC unroll 3
  for (const std::string_view separator : {"/", "-", "."}) {
    text = start;
    if (!take_pair(out.month, separator, out.day)) continue;
    if (!text.take(separator)) return false;
    if (!text.take_number(4, 4, out.year)) {
      // With points it could as well be a version, and with dashes a bank's sort code.
      if (separator != "/" || !take_short_year(text, spelling.first_year, out)) return false;
      if (spelling.is_order_guessed) out.doubt = Doubt::order;
    }
    if (spelling.is_day_first || separator == ".") std::swap(out.month, out.day);
    fit = fit_of_date(out, separator != ".");
    return true;
  }
  text = start;
  return take_date_in_words(text, spelling.first_year, out);
}

bool take_clock(TimeCursor& text, CivilTime& out) {
  if (!text.take_number(1, 2, out.hour) || !text.take(":") || !text.take_number(1, 2, out.minute))
    return false;
  if (text.take(":")) {
    if (!text.take_number(1, 2, out.second)) return false;
    if (text.take(".") && !text.take_fraction(out.nanosecond)) return false;
  }
  text.skip_spaces();
  if (uint8_t half_day = 0; text.take_half_day(half_day) && !place_in_half_day(out.hour, half_day))
    return false;
  text.skip_spaces();
  return text.at_end() || text.take_offset(out);
}

}  // namespace

uint32_t hash_of_zone_name(std::string_view name) {
  // With these two numbers, no two names of the database have the same hash.
  constexpr uint32_t base = 28;
  constexpr uint32_t modulus = 4093;
  static_assert(modulus < 1U << zone_name_bits);
  uint32_t hash = 0;
  for (const char letter : name) hash = (hash * base + to_lower(letter)) % modulus;
  return hash + 1;
}

void complete_short_year(FirstYear first_year, CivilTime& time) {
  constexpr uint16_t usual_first_year = 1969;  // as POSIX has it
  constexpr uint16_t first_doubtful_year = 2040;
  const uint16_t first = first_year.value_or(usual_first_year);
  time.year = first + (time.year + 100 - first % 100) % 100;
  if (!first_year && time.year >= first_doubtful_year) time.doubt = Doubt::century;
}

bool CivilTime::set_clock_seconds(int64_t seconds) {
  namespace chrono = std::chrono;
  constexpr int64_t year_0 = -62'167'219'200;
  constexpr int64_t year_10000 = 253'402'300'800;
  if (seconds < year_0 || seconds >= year_10000) return false;
  // Counting from the year 0 spares the divisions a sign.
  constexpr uint64_t day_length = 86400;
  const auto elapsed = static_cast<uint64_t>(seconds - year_0);
  const auto clock = static_cast<uint32_t>(elapsed % day_length);
  const chrono::year_month_day date(chrono::sys_days(chrono::year(0) / 1 / 1) +
                                    chrono::days(elapsed / day_length));

  year = static_cast<uint16_t>(int{date.year()});
  month = static_cast<uint8_t>(unsigned{date.month()});
  day = static_cast<uint8_t>(unsigned{date.day()});
  hour = static_cast<uint8_t>(clock / 3600);
  minute = static_cast<uint8_t>(clock / 60 % 60);
  second = static_cast<uint8_t>(clock % 60);
  return true;
}

[[gnu::flatten]] bool parse_time(std::string_view text, TimeSpelling spelling, CivilTime& out,
                                 Fit& fit) {
  out = CivilTime();
  fit = Fit::plain;
  TimeCursor rest(text);
  if (!take_date(rest, spelling, out, fit)) return false;
  if (rest.at_end()) return !spelling.needs_clock && out.is_valid();
  if (!rest.take(" ") && !rest.take("T") && !rest.take(", ")) {
    // It only began like a date.
    fit = Fit::plain;
    return false;
  }
  rest.skip_spaces();
  return take_clock(rest, out) && rest.at_end() && out.is_valid();
}

}  // namespace mrclean
