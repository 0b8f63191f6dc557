#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/base/arena.h"
#include "core/base/field.h"
#include "core/value/decimal.h"
#include "core/value/time_pattern.h"

namespace mrclean {

// What a calendar and a clock show, in years 0 to 9999. No time zone is ever applied.
struct CivilTime {
  uint16_t year = 1970;
  uint8_t month = 1;
  uint8_t day = 1;
  uint8_t hour = 0;
  uint8_t minute = 0;
  uint8_t second = 0;
  uint32_t nanosecond = 0;

  auto operator<=>(const CivilTime&) const = default;

  std::chrono::year_month_day date() const {
    return {std::chrono::year(year), std::chrono::month(month), std::chrono::day(day)};
  }
  bool is_valid() const { return date().ok() && hour < 24 && minute < 60 && second < 60; }
};

using Time = Nullable<CivilTime>;

// How a date with the year last can be read. `plain` is all else: the year is first, the day
// equals the month, or it is no date.
enum class DateOrder : uint8_t { plain, month_first_only, day_first_only, either };

enum class TimeOfDay : uint8_t { required, optional };

// Reads M/D/YYYY, YYYY-M-D, YYYY/M/D, YYYY.M.D or YYYY年M月D日, then a space or T, then
// H:M[:S[.f]] and perhaps AM or PM. Sets `order` even when it returns false.
bool parse_time(std::string_view padded, CivilTime& out, DateOrder& order,
                TimeOfDay time_of_day = TimeOfDay::required);

// The same for the `rows` of a column. What is no time gives null.
void parse_times(const Field* texts, Rows rows, Time* times, DateOrder* orders,
                 TimeOfDay time_of_day);

// As 2017-07-01 00:45:00, with a fraction if it has one. May use all of longest_time bytes.
inline constexpr size_t longest_time = 64;
char* write_time(char* out, const CivilTime& time);

namespace general {

// The plain twin of parse_time, which leaves all but the commonest spellings to it.
bool parse_time(std::string_view text, CivilTime& out, DateOrder& order, TimeOfDay time_of_day);

}  // namespace general

// Reads times by a strptime pattern, in English. Any number of threads may share one.
class TimeReader {
 public:
  // Throws a usage error for a bad pattern.
  explicit TimeReader(std::string_view pattern);

  // The whole text must match. What the pattern leaves out is as in 1970-01-01 00:00:00.
  bool read(std::string_view text, CivilTime& out) const;

 private:
  std::vector<TimeDirective> directives_;
};

// Writes times by a strftime pattern, in English. Any number of threads may share one.
class TimeWriter {
 public:
  // Throws a usage error for a bad pattern.
  explicit TimeWriter(std::string_view pattern);

  // The room that writing needs, which is a little more than any text takes.
  size_t longest() const { return longest_; }

  char* write(char* out, const CivilTime& time) const;
  // The same for the `rows` of a column. The text lives in `arena`.
  void write(const Time* times, Rows rows, Field* texts, Arena& arena) const;
  // The plain twin of write, which leaves it the patterns that are not a form.
  char* write_directives(char* out, const CivilTime& time) const;

 private:
  // A pattern of fixed width, with two digits for any of century, year, month, day, hour, minute
  // and second. The digits that it does not want are written past its end.
  struct Form {
    std::array<char, 32> text{};
    std::array<uint8_t, 7> blanks{};
    uint8_t size = 0;  // 0 if the pattern is not of this kind
  };

  static Form form_of(const std::vector<TimeDirective>& directives);

  std::vector<TimeDirective> directives_;
  Form form_;
  size_t longest_ = 0;
};

}  // namespace mrclean
