// The fast path of parse_time, for the spellings that are only numbers. Stencils move the digits to
// these lanes, and the two last lanes say which kind of spelling it was:
//
//   0 1 2 3   4 5     6 7   8 9    10 11    12 13    14            15
//   year      month   day   hour   minute   second   only a date   the year is last
//
// An ending, which is AM or PM or else a fraction and an offset, is cut off first and read apart.

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cassert>

#include "core/base/vector/kernels.h"
#include "core/value/time_cursor.h"

namespace mrclean {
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
      for (const char separator : {'-', '/'}) {
        add_clocks(stencils, fmt::format("{1}{0}{2}{0}abcd", separator, month, day), year_last);
      }
    }
  }
  return stencils;
}

// False means only that parse_time must decide, as it does for 29 February.
[[gnu::always_inline]] inline bool take_digits(const Lanes& digits, TimeSpelling spelling,
                                               CivilTime& time, Fit& fit) {
  static constexpr std::array<uint8_t, 100> month_sizes = {0,  31, 28, 31, 30, 31, 30,
                                                           31, 31, 30, 31, 30, 31};
  // Indexed by whether the two readings differ, and whether the day could be a month.
  static constexpr std::array fits{Fit::plain, Fit::plain, Fit::only_this, Fit::both};
  using Pairs = int16_t __attribute__((vector_size(16)));
  using PairBytes = uint8_t __attribute__((vector_size(8)));
  constexpr unsigned century_pair = 0;
  constexpr unsigned year_pair = 1;
  constexpr unsigned month_pair = 2;
  constexpr unsigned day_pair = 3;

  // Each two lanes become one number. The last pair is 10 or more for a date without a clock.
  const auto both = std::bit_cast<Pairs>(digits);
  const Pairs pairs = (both & 0xFF) * 10 + (both >> 8);
  const int16_t most_last_pair = spelling.needs_clock ? 1 : 11;
  const Pairs most{99, 99, 99, 99, 23, 59, 59, most_last_pair};

  auto numbers = std::bit_cast<uint64_t>(__builtin_convertvector(pairs, PairBytes));
  const auto at = [&](unsigned pair) { return static_cast<uint8_t>(numbers >> 8 * pair); };
  if (spelling.is_day_first && digits[year_last_lane] != 0) {
    // Flipping the bits in which they differ swaps the two.
    constexpr uint64_t in_month_and_day = 0x0101'0000;
    numbers ^= in_month_and_day * (at(month_pair) ^ at(day_pair));
  }
  const unsigned month = at(month_pair);
  const unsigned day = at(day_pair);
  const unsigned year = at(century_pair) * 100U + at(year_pair);

  // From the month to the second, the numbers already stand where a CivilTime has them.
  static_assert(sizeof(CivilTime) == 16 && offsetof(CivilTime, month) == 2 &&
                offsetof(CivilTime, zone) == 7);
  constexpr uint64_t month_to_second = 0x00FF'FFFF'FFFF'0000;
  store(reinterpret_cast<char*>(&time),
        std::array<uint64_t, 2>{(numbers & month_to_second) | year});
  const bool do_readings_differ = digits[year_last_lane] & (day != month);
  fit = fits[2 * do_readings_differ + (day <= 12)];
  return day - 1 < month_sizes[month] && lane_bits(LaneFlags(pairs > most)) == 0;
}

// In RFC 3339, a fraction and an offset follow the seconds.
constexpr uint32_t whole_seconds_size = 19;

constexpr uint32_t half_day_size = sizeof " AM" - 1;

bool ends_in_half_day(const Field& text) {
  return text.size > half_day_size && text.data[text.size - 1] == 'M';
}

bool has_rfc_ending(const Field& text) {
  constexpr size_t first_colon = 13;
  constexpr size_t second_colon = 16;
  return text.size > whole_seconds_size && text.data[second_colon] == ':' &&
         text.data[first_colon] == ':';
}

Field without_ending(const Field& text) {
  if (ends_in_half_day(text)) return Field({text.data, text.size - half_day_size});
  return has_rfc_ending(text) ? Field({text.data, whole_seconds_size}) : text;
}

// Takes " AM" or " PM", with no branch on which it is.
bool take_usual_half_day(const Field& text, const Lanes& digits, CivilTime& time) {
  const char* ending = text.data + text.size - half_day_size;
  const bool is_afternoon = ending[1] == 'P';
  const bool is_valid = (ending[0] == ' ') & (is_afternoon | (ending[1] == 'A')) &
                        (digits[only_date_lane] == 0) & (time.hour >= 1) & (time.hour <= 12);
  time.hour = static_cast<uint8_t>(time.hour % 12 + 12 * is_afternoon);
  return is_valid;
}

// Z or +08:00, with no branch on which it is. False means only that TimeCursor must decide.
bool take_usual_offset(std::string_view text, CivilTime& time) {
  constexpr uint64_t offset_bytes = 0xFFFF'FFFF'FFFF;
  constexpr uint64_t digit_bytes = 0xFFFF'00FF'FF00;
  constexpr size_t offset_size = 6;
  // In a right offset, the difference from +00:00 is its digits' values, and perhaps the sign. Z is
  // taken for no difference.
  const bool begins_with_z = text[0] == 'Z';
  const bool is_utc = begins_with_z & (text.size() == 1);
  const uint64_t compared_bytes = offset_bytes & (uint64_t{is_utc} - 1);
  const uint64_t difference =
      (load<uint64_t>(text.data()) ^ load<uint64_t>("+00:00\0")) & compared_bytes;
  const uint64_t digits = difference & digit_bytes;
  const uint64_t pairs = digits * 10 + (digits >> 8);
  const auto hours = static_cast<uint8_t>(pairs >> 8);
  const auto minutes = static_cast<uint8_t>(pairs >> 32);

  const bool is_west = (difference ^ digits) == ('+' ^ '-');
  const bool has_shape =
      (is_utc | (text.size() == offset_size)) & ((difference == digits) | is_west);
  // Adding 6 carries a value over 9 into the high half of its byte.
  const bool are_digits = ((digits | (digits + in_each_byte(6))) & in_each_byte(0xF0)) == 0;
  if (!(has_shape & are_digits & (hours < 24) & (minutes < 60))) return false;
  time.zone = Zone::offset;
  time.offset = (hours * 3600 + minutes * 60) * (1 - 2 * is_west);
  return true;
}

[[gnu::flatten]] bool take_ending(const Field& text, const Lanes& digits, CivilTime& time) {
  if (ends_in_half_day(text)) return take_usual_half_day(text, digits, time);
  if (!has_rfc_ending(text)) return true;
  if (take_usual_offset(text.text().substr(whole_seconds_size), time)) return true;
  TimeCursor rest(text.text().substr(whole_seconds_size));
  if (text.data[whole_seconds_size] == '.' &&
      !(rest.take(".") && rest.take_fraction(time.nanosecond)))
    return false;
  return (rest.at_end() || rest.take_offset(time)) && rest.at_end();
}

}  // namespace

void parse_times(const Field* texts, Rows rows, TimeSpelling spelling, Time* times, Fit* fits) {
  static const Stencils stencils = make_time_stencils();
  assert(rows.size() <= most_rows);
  const auto may_have_ending = [=](Row row) {
    return texts[row].size > whole_seconds_size || ends_in_half_day(texts[row]);
  };
  const bool any_ending = std::ranges::any_of(rows, may_have_ending);
  // An array of Fields would be cleared first.
  alignas(Field) std::array<char, most_rows * sizeof(Field)> space;
  auto* starts = reinterpret_cast<Field*>(space.data());
  if (any_ending) {
    for (const Row row : rows) starts[row] = without_ending(texts[row]);
  }
  std::array<Lanes, most_rows> digits;
  (stencils.*kernels().read_digits)(any_ending ? starts : texts, rows, digits.data());

  // It is inlined twice, so that the plainest column has a loop with no test of what that lacks.
  const auto take_all = [&](TimeSpelling known, bool has_endings) __attribute__((always_inline)) {
    for (const Row row : rows) {
      CivilTime& time = times[row].value;
      const bool is_read = take_digits(digits[row], known, time, fits[row]) &&
                           (!has_endings || take_ending(texts[row], digits[row], time));
      times[row].null = !is_read && !parse_time(texts[row].text(), known, time, fits[row]);
    }
  };
  if (any_ending || spelling.is_day_first) {
    take_all(spelling, any_ending);
  } else {
    take_all({.needs_clock = spelling.needs_clock, .first_year = spelling.first_year}, false);
  }
}

}  // namespace mrclean
