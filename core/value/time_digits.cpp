#include <fmt/format.h>

#include <array>
#include <bit>

#include "core/base/vector/kernels.h"
#include "core/value/time.h"

namespace mrclean {

// The fast path of parse_time, for the spellings that are only numbers. Stencils move the digits
// to these lanes:
//
//   0 1 2 3   4 5     6 7   8 9    10 11    12 13    14          15
//   year      month   day   hour   minute   second   only a date   the year is last
namespace {

constexpr size_t only_date_lane = 14;
constexpr size_t year_last_lane = 15;

void add_clocks(Stencils& stencils, const std::string& date, Lanes marks) {
  for (const char between : {'T', ' '}) {
    for (const char* clock : {"j:kl", "ij:kl", "j:kl:mn", "ij:kl:mn"}) {
      stencils.add(date + between + clock, marks);
    }
  }
  marks[only_date_lane] = 1;
  stencils.add(date, marks);
}

// The commoner spellings come later, and so are tried first.
Stencils make_time_stencils() {
  Stencils stencils;
  Lanes year_last{};
  year_last[year_last_lane] = 1;
  for (const char* month : {"f", "ef"}) {
    for (const char* day : {"h", "gh"}) {
      add_clocks(stencils, fmt::format("abcd年{}月{}日", month, day), Lanes{});
      for (const char separator : {'.', '/', '-'}) {
        add_clocks(stencils, fmt::format("abcd{0}{1}{0}{2}", separator, month, day), Lanes{});
      }
      add_clocks(stencils, fmt::format("{}/{}/abcd", month, day), year_last);
    }
  }
  return stencils;
}

// False means only that general::parse_time must decide, as it does for 29 February.
bool take_digits(const Lanes& digits, TimeOfDay time_of_day, CivilTime& time, DateOrder& order) {
  static constexpr std::array<uint8_t, 100> month_sizes = {0,  31, 28, 31, 30, 31, 30,
                                                           31, 31, 30, 31, 30, 31};
  // Indexed by whether the two readings differ, and whether the day could be a month.
  static constexpr std::array orders{DateOrder::plain, DateOrder::plain,
                                     DateOrder::month_first_only, DateOrder::either};
  const auto [date, clock] = std::bit_cast<std::array<uint64_t, 2>>(digits);
  const auto [century, year, month, day] =
      std::bit_cast<std::array<uint16_t, 4>>(pairs_of_digits(date));
  const auto [hour, minute, second, marks] =
      std::bit_cast<std::array<uint16_t, 4>>(pairs_of_digits(clock));
  time = {static_cast<uint16_t>(century * 100 + year),
          static_cast<uint8_t>(month),
          static_cast<uint8_t>(day),
          static_cast<uint8_t>(hour),
          static_cast<uint8_t>(minute),
          static_cast<uint8_t>(second)};
  order = orders[2 * (digits[year_last_lane] & (day != month)) + (day <= 12)];
  const int most_marks = time_of_day == TimeOfDay::optional ? 11 : 1;
  return day - 1U < month_sizes[month] && hour < 24 && minute < 60 && second < 60 &&
         marks <= most_marks;
}

}  // namespace

void parse_times(const Field* texts, Rows rows, Time* times, DateOrder* orders,
                 TimeOfDay time_of_day) {
  static const Stencils stencils = make_time_stencils();
  std::array<Lanes, most_rows> digits;
  (stencils.*kernels().read_digits)(texts, rows, digits.data());
  for (const Row row : rows) {
    CivilTime& time = times[row].value;
    times[row].null = !take_digits(digits[row], time_of_day, time, orders[row]) &&
                      !general::parse_time(texts[row].text(), time, orders[row], time_of_day);
  }
}

bool parse_time(std::string_view padded, CivilTime& out, DateOrder& order, TimeOfDay time_of_day) {
  const Field text(padded);
  Time time;
  parse_times(&text, std::array{Row{0}}, &time, &order, time_of_day);
  out = time.value;
  return !time.null;
}

}  // namespace mrclean
