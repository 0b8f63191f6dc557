#include "core/input/workbook/cell_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/base/characters.h"
#include "core/value/time.h"

namespace mrclean {
namespace {

// Strings
//
// Excel writes a character that XML cannot hold as _xHHHH_, with the hexadecimal digits of a UTF-16
// unit.

constexpr size_t escape_size = std::string_view("_x0000_").size();

// Takes an escape of one UTF-16 unit off `text`, if one begins it.
std::optional<char32_t> take_unit(std::string_view& text) {
  if (text.size() < escape_size || !text.starts_with("_x") || text[escape_size - 1] != '_') {
    return std::nullopt;
  }
  uint16_t unit = 0;
  const char* end = &text[escape_size - 1];
  if (std::from_chars(&text[2], end, unit, 16).ptr != end) return std::nullopt;
  text.remove_prefix(escape_size);
  return unit;
}

// Takes the escape of a whole character off `text`, if one begins it. That may be a surrogate pair
// of two units. Half of such a pair is left as plain text.
std::optional<char32_t> take_escape(std::string_view& text) {
  constexpr char32_t first_high = 0xD800;
  constexpr char32_t first_low = 0xDC00;
  constexpr char32_t surrogates_of_each_kind = 0x400;
  constexpr char32_t first_paired = 0x10000;
  const auto is_high = [](char32_t unit) { return unit - first_high < surrogates_of_each_kind; };
  const auto is_low = [](char32_t unit) { return unit - first_low < surrogates_of_each_kind; };

  std::string_view rest = text;
  std::optional<char32_t> code = take_unit(rest);
  if (!code || is_low(*code)) return std::nullopt;
  if (is_high(*code)) {
    const std::optional<char32_t> low = take_unit(rest);
    if (!low || !is_low(*low)) return std::nullopt;
    code = first_paired + (*code - first_high) * surrogates_of_each_kind + (*low - first_low);
  }
  text = rest;
  return code;
}

char* write_within_quotes(char* out, char byte) {
  const auto write = [out](std::string_view text) { return std::ranges::copy(text, out).out; };
  switch (byte) {
    case '"': return write(R"("")");
    case '\\': return write(R"(\\)");
    case '\n': return write(R"(\n)");
    case '\r': return write(R"(\r)");
    default: return write({&byte, 1});
  }
}

void append_quoted(std::string_view stored, Bytes& line) {
  // At worst, each byte is doubled, and there are the two quotes.
  char* out = line.room(2 * stored.size() + 2);
  out = store(out, '"');
  while (!stored.empty()) {
    const std::optional<char32_t> code = stored.front() == '_' ? take_escape(stored) : std::nullopt;
    if (!code) {
      out = write_within_quotes(out, stored.front());
      stored.remove_prefix(1);
    } else if (*code < 0x80) {
      out = write_within_quotes(out, static_cast<char>(*code));
    } else {
      out = write_character(out, *code);
    }
  }
  line.end_at(store(out, '"'));
}

// Numbers

constexpr size_t excel_digits = 15;

// Whether padded text is already what append_rounded() would make of it, as most numbers are.
bool is_shortest(std::string_view number) {
  const bool is_negative = number.starts_with('-');
  if (is_negative) number.remove_prefix(1);
  if (number.empty() || number.size() > excel_digits) return false;
  const size_t whole_digits = find_first(number, [](Lanes bytes) { return bytes - '0' > 9; });
  const bool begins_with_zero = number.front() == '0';
  if (whole_digits >= number.size()) {
    return !begins_with_zero || (number.size() == 1 && !is_negative);
  }
  const bool is_whole_part_shortest = whole_digits == 1 || (whole_digits > 1 && !begins_with_zero);
  return is_whole_part_shortest && number[whole_digits] == '.' &&
         is_digits(number.substr(whole_digits + 1)) && number.back() != '0';
}

std::optional<double> parse_double(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_number = error == std::errc() && end == text.data() + text.size();
  return is_number && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

// A positive number, rounded to Excel's digits.
class RoundedNumber {
 public:
  explicit RoundedNumber(double value) {
    // This gives the form d.dddddddddddddde+XX.
    const char* end = std::to_chars(text_.begin(), text_.end(), value,
                                    std::chars_format::scientific, excel_digits - 1)
                          .ptr;
    constexpr size_t exponent_sign = excel_digits + std::string_view(".e").size();
    const char* sign = &text_[exponent_sign];
    std::from_chars(*sign == '+' ? sign + 1 : sign, end, exponent_);
    // The first digit takes the place of the point, so that all the digits stand together.
    text_[1] = text_[0];
  }

  // Without the zeros at their end.
  std::string_view digits() const {
    const std::string_view all(&text_[1], excel_digits);
    return all.substr(0, all.find_last_not_of('0') + 1);
  }
  // The power of ten that the first digit stands for.
  int exponent() const { return exponent_; }

 private:
  std::array<char, 2 * excel_digits> text_{};
  int exponent_ = 0;
};

// Writes digits of which the first `whole_count` stand before the point, with any zeros that takes.
char* write_with_point(char* out, std::string_view digits, int whole_count) {
  if (whole_count <= 0) {
    out = std::ranges::copy(std::string_view("0."), out).out;
    out = std::fill_n(out, -whole_count, '0');
    return std::ranges::copy(digits, out).out;
  }
  if (whole_count >= std::ssize(digits)) {
    out = std::ranges::copy(digits, out).out;
    return std::fill_n(out, whole_count - std::ssize(digits), '0');
  }
  out = std::copy_n(digits.begin(), whole_count, out);
  out = store(out, '.');
  return std::copy(digits.begin() + whole_count, digits.end(), out);
}

// Appends a number with at most Excel's digits. Only a very large or small one has an exponent.
void append_rounded(double value, Bytes& line) {
  constexpr int widest_plain_exponent = 20;
  constexpr size_t longest = 48;
  if (value == 0) return line.push_back('0');
  char* out = line.room(longest);
  if (value < 0) out = store(out, '-');
  const RoundedNumber number(std::abs(value));
  if (std::abs(number.exponent()) <= widest_plain_exponent) {
    out = write_with_point(out, number.digits(), number.exponent() + 1);
  } else {
    out = write_with_point(out, number.digits(), 1);
    out = fmt::format_to(out, "E{:+}", number.exponent());
  }
  line.end_at(out);
}

// Respells the number that runs from `start` to the end of the line.
void use_decimal_comma(size_t start, Bytes& line) {
  std::string number(line.view().substr(start));
  if (std::ranges::count(number, '.') == 0) return;
  std::ranges::replace(number, '.', ',');
  line.resize(start);
  append_quoted(number, line);
}

// Times
//
// Excel stores a time as a serial number of days, in which the fraction is the clock.

constexpr int64_t seconds_a_day = 86'400;
constexpr int64_t milliseconds_a_day = seconds_a_day * 1000;
constexpr size_t date_size = std::string_view("2024-03-14").size();

void append_clock(int64_t milliseconds, Bytes& line) {
  constexpr size_t longest = 32;
  char* out = line.room(longest);
  if (milliseconds < 0) out = store(out, '-');
  const int64_t seconds = std::abs(milliseconds) / 1000;
  out = fmt::format_to(out, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (const int64_t fraction = std::abs(milliseconds) % 1000; fraction != 0) {
    out = fmt::format_to(out, ".{:03}", fraction);
    while (out[-1] == '0') --out;
  }
  line.end_at(out);
}

void append_civil_time(const CivilTime& time, bool shows_clock, Bytes& line) {
  char* start = line.room(longest_time);
  const char* end = write_time(start, time);
  line.end_at(shows_clock ? end : start + date_size);
}

// The serial day of 1 January 1970, as `day` counts it. Nothing if the calendar has no such day.
std::optional<int64_t> unix_epoch_for(int64_t day, Calendar calendar) {
  constexpr int64_t epoch_from_1900 = 25'569;
  constexpr int64_t epoch_from_1904 = 24'107;
  // Excel believes in 29 February 1900, and so counts the days before it differently.
  constexpr int64_t false_leap_day = 60;
  if (calendar == Calendar::from_1904) return epoch_from_1904;
  if (day == 0 || day == false_leap_day) return std::nullopt;
  return day < false_leap_day ? epoch_from_1900 - 1 : epoch_from_1900;
}

// Returns false, with nothing appended, if the calendar has no such day.
bool append_date(int64_t milliseconds, bool shows_clock, Calendar calendar, Bytes& line) {
  if (milliseconds < 0) return false;
  const std::optional<int64_t> epoch = unix_epoch_for(milliseconds / milliseconds_a_day, calendar);
  CivilTime time;
  if (!epoch || !time.set_clock_seconds(milliseconds / 1000 - *epoch * seconds_a_day)) return false;
  time.nanosecond = static_cast<uint32_t>(milliseconds % 1000 * 1'000'000);
  append_civil_time(time, shows_clock, line);
  return true;
}

// Returns false, with nothing appended, if the number can be no such time.
bool append_time(double days, NumberKind kind, Calendar calendar, Bytes& line) {
  constexpr double most_days = 1e7;  // far past the year 9999
  if (std::abs(days) > most_days) return false;
  // Excel keeps time to the millisecond. Anything finer is the error of a binary fraction.
  const int64_t milliseconds = std::llround(days * milliseconds_a_day);
  const bool is_within_day = milliseconds >= 0 && milliseconds < milliseconds_a_day;
  const bool has_day_zero = calendar == Calendar::from_1904;
  const bool is_only_clock =
      kind == NumberKind::clock || (kind == NumberKind::date_and_clock && !has_day_zero);
  if (kind == NumberKind::duration || (is_within_day && is_only_clock)) {
    append_clock(milliseconds, line);
    return true;
  }
  // A format that shows only the clock does not cost a cell its date.
  return append_date(milliseconds, kind != NumberKind::date, calendar, line);
}

}  // namespace

void append_string(std::string_view stored, Bytes& line) {
  const auto is_special = [](Lanes bytes) {
    return (bytes == ',') | (bytes == '"') | (bytes == '\\') | (bytes == '\n') | (bytes == '\r');
  };
  const auto is_underscore = [](Lanes bytes) { return bytes == '_'; };
  if (stored.empty()) return;
  // A space after each comma would be taken for a part of the separator.
  const bool is_plain = stored.front() != ' ' && !holds_any(stored, is_special) &&
                        (!holds_any(stored, is_underscore) || stored.find("_x") == stored.npos);
  if (is_plain) return line.append_padded(stored);
  append_quoted(stored, line);
}

void append_number(std::string_view stored, NumberKind kind, NumberStyle style, Bytes& line) {
  const size_t start = line.size();
  if (kind == NumberKind::number && is_shortest(stored)) {
    line.append_padded(stored);
  } else {
    const std::optional<double> value = parse_double(stored);
    if (!value) return append_string(stored, line);
    if (kind != NumberKind::number && append_time(*value, kind, style.calendar, line)) return;
    append_rounded(*value, line);
  }
  if (style.decimal_mark == ',') use_decimal_comma(start, line);
}

void append_iso_date(std::string_view stored, NumberKind kind, Bytes& line) {
  CivilTime time;
  if (!parse_time(stored, {}, time)) return append_string(stored, line);
  // If the format does not tell, the clock is shown where one is stored.
  const bool shows_clock =
      kind == NumberKind::number ? stored.size() > date_size : kind != NumberKind::date;
  append_civil_time(time, shows_clock, line);
}

}  // namespace mrclean
