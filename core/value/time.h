#pragma once

#include <array>
#include <bit>
#include <chrono>
#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/arena.h"
#include "core/base/text.h"
#include "core/base/vector/lanes.h"
#include "core/value/date_words.h"
#include "core/value/decimal.h"
#include "core/value/fit.h"
#include "core/value/time_pattern.h"

namespace mrclean {

// What is known of where a clock stood. A name such as CST could be several zones.
enum class Zone : uint8_t { none, offset, unknown };

inline constexpr int zone_name_bits = 12;
// Tells the name of a zone, such as EST, from the others. It is never 0.
uint32_t hash_of_zone_name(std::string_view name);

// What a calendar and a clock show, in years 0 to 9999.
struct CivilTime {
  uint16_t year = 1970;
  uint8_t month = 1;
  uint8_t day = 1;
  uint8_t hour = 0;
  uint8_t minute = 0;
  uint8_t second = 0;
  Zone zone = Zone::none;
  uint32_t nanosecond = 0;
  // These three share 32 bits, so that a time fits in two registers.
  int32_t offset : 18 = 0;                  // in seconds east of UTC
  uint32_t zone_name : zone_name_bits = 0;  // its hash, if the zone is unknown
  Doubt doubt : 2 = Doubt::none;

  std::chrono::year_month_day date() const {
    return {std::chrono::year(year), std::chrono::month(month), std::chrono::day(day)};
  }
  bool is_valid() const { return date().ok() && hour < 24 && minute < 60 && second < 60; }

  // Since 1970, as if the clock showed UTC.
  int64_t clock_seconds() const {
    const int64_t days = std::chrono::sys_days(date()).time_since_epoch().count();
    return days * 86400 + hour * 3600 + minute * 60 + second;
  }
  // False if that is not within the years.
  bool set_clock_seconds(int64_t seconds);
  int64_t unix_seconds() const { return clock_seconds() - offset; }
  // What times are sorted by.
  std::pair<int64_t, uint32_t> instant() const { return {unix_seconds(), nanosecond}; }
};

// Times compare as instants if both have an offset, and otherwise as the clocks are written.
inline std::strong_ordering operator<=>(const CivilTime& a, const CivilTime& b) {
  if (a.offset != b.offset && a.zone == b.zone) return a.instant() <=> b.instant();
  const auto clock = [](const CivilTime& t) {
    const uint64_t date = uint64_t{t.year} << 16 | t.month << 8 | t.day;
    return std::pair(date << 24 | t.hour << 16 | t.minute << 8 | t.second, t.nanosecond);
  };
  return clock(a) <=> clock(b);
}
inline bool operator==(const CivilTime& a, const CivilTime& b) { return std::is_eq(a <=> b); }

using Time = Nullable<CivilTime>;

// The first of the hundred years that a year of two digits lies in, if the user has given it.
using FirstYear = std::optional<uint16_t>;

// Gives the year of two digits in `time` its century.
void complete_short_year(FirstYear first_year, CivilTime& time);

struct TimeSpelling {
  bool needs_clock = false;
  bool is_day_first = false;
  bool is_order_guessed = false;  // from the first rows, and not given by the user
  FirstYear first_year{};
};

// Reads the built-in spellings: a date, perhaps a clock, and after that perhaps a zone. Sets `fit`
// even when it returns false. This is the plain twin of parse_times.
bool parse_time(std::string_view text, TimeSpelling spelling, CivilTime& out, Fit& fit);
inline bool parse_time(std::string_view text, TimeSpelling spelling, CivilTime& out) {
  Fit fit{};
  return parse_time(text, spelling, out, fit);
}

// Reads the `rows` of a column as parse_time would. What is no time gives null.
void parse_times(const Field* texts, Rows rows, TimeSpelling spelling, Time* times, Fit* fits);

// Rules out most other padded text at a glance.
inline bool may_be_time(std::string_view text) {
  constexpr size_t shortest = sizeof "9/5/17" - 1;
  constexpr size_t shortest_without_slash = sizeof "2017-9-5" - 1;
  if (text.size() < shortest) return false;
  if (text.size() < shortest_without_slash) return text[1] == '/' || text[2] == '/';
  const int digits = std::countr_one(lane_bits(load<Lanes>(text.data()) - '0' <= 9));
  if (digits == 0) return is_space(text[0]) || leading_date_word(text).kind != DateWordKind::none;
  return digits <= 2 || digits == 4;
}

// Whether a time begins as 2/3/2024 and 2-3-2024 do, which may have either order. It is padded.
inline bool may_have_either_order(std::string_view time) {
  const size_t end = find_first(time, [](Lanes bytes) { return bytes - '0' > 9; });
  return end >= 1 && end <= 2 && end + 1 < time.size() && (time[end] == '/' || time[end] == '-') &&
         is_digit(time[end + 1]);
}

// As 2017-07-01 00:45:00, with its fraction and offset if it has them. May use all of longest_time
// bytes.
inline constexpr size_t longest_time = 64;
char* write_time(char* out, const CivilTime& time);

// Reads times by a strptime pattern, in English. Any number of threads may share one.
class TimeReader {
 public:
  // Throws a usage error for a bad pattern.
  explicit TimeReader(std::string_view pattern);

  // The whole text must match. What the pattern leaves out is as in 1970-01-01 00:00:00.
  bool read(std::string_view text, CivilTime& out, FirstYear first_year = {}) const;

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

  // A time of an unknown zone has no instant to write.
  bool can_write(const CivilTime& time) const {
    return !needs_instant_ || time.zone != Zone::unknown;
  }
  char* write(char* out, const CivilTime& time) const;
  // Writes the `rows` of a column. The text lives in `arena`.
  void write(const Time* times, Rows rows, Field* texts, Arena& arena) const;
  // The plain twin of write, which leaves it the patterns that are not a form.
  char* write_directives(char* out, const CivilTime& time) const;

 private:
  // A pattern of fixed width, with two digits for any of century, year, month, day, hour, minute
  // and second. The digits that it does not want are written past its end. It saves 31% of
  // the time of a job that rewrites a column of times.
  struct Form {
    std::array<char, 32> text{};
    std::array<uint8_t, 7> blanks{};
    uint8_t size = 0;  // 0 if the pattern is not of this kind

    char* write(char* out, const CivilTime& time) const;
  };

  static Form form_of(const std::vector<TimeDirective>& directives);

  std::vector<TimeDirective> directives_;
  Form form_;
  size_t longest_ = 0;
  bool needs_instant_ = false;
};

}  // namespace mrclean
