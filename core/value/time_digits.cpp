#include <fmt/format.h>

#include <array>
#include <bit>

#include "core/base/vector/kernels.h"
#include "core/value/time_cursor.h"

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

// False means only that parse_time must decide, as it does for 29 February.
[[gnu::always_inline]] inline bool take_digits(const Lanes& digits, TimeSpelling spelling,
                                               CivilTime& time, Fit& fit) {
  static constexpr std::array<uint8_t, 100> month_sizes = {0,  31, 28, 31, 30, 31, 30,
                                                           31, 31, 30, 31, 30, 31};
  // Indexed by whether the two readings differ, and whether the day could be a month.
  static constexpr std::array fits{Fit::plain, Fit::plain, Fit::only_this, Fit::both};
  using Pairs = int16_t __attribute__((vector_size(16)));
  using Numbers = uint8_t __attribute__((vector_size(8)));
  const auto both = std::bit_cast<Pairs>(digits);
  const Pairs pairs = (both & 0xFF) * 10 + (both >> 8);
  const Pairs most{99, 99, 99, 99, 23, 59, 59, static_cast<int16_t>(spelling.needs_clock ? 1 : 11)};
  // From the month to the second, these are the bytes of a CivilTime.
  auto numbers = std::bit_cast<uint64_t>(__builtin_convertvector(pairs, Numbers));
  const auto at = [&](unsigned place) { return static_cast<uint8_t>(numbers >> 8 * place); };
  if (spelling.is_day_first && digits[year_last_lane] != 0)
    numbers ^= uint64_t{0x01010000} * (at(2) ^ at(3));
  const unsigned month = at(2);
  const unsigned day = at(3);
  static_assert(sizeof(CivilTime) == 16 && offsetof(CivilTime, month) == 2 &&
                offsetof(CivilTime, zone) == 7);
  store(reinterpret_cast<char*>(&time),
        std::array<uint64_t, 2>{(numbers & 0x00FFFFFFFFFF0000) | (at(0) * 100U + at(1))});
  fit = fits[2 * (digits[year_last_lane] & (day != month)) + (day <= 12)];
  return day - 1 < month_sizes[month] && lane_bits(LaneFlags(pairs > most)) == 0;
}

// In RFC 3339, a fraction and an offset follow the seconds.
constexpr uint32_t whole_seconds_size = 19;

bool has_ending(const Field& text) {
  return text.size > whole_seconds_size && text.data[16] == ':' && text.data[13] == ':';
}

// Z or +08:00, with no branch on which it is. False means only that TimeCursor must decide.
bool take_usual_offset(std::string_view text, CivilTime& time) {
  constexpr uint64_t digit_bytes = 0xFFFF00FFFF00;
  const bool is_utc = (text.size() == 1) & (text[0] == 'Z');
  const uint64_t word = (load<uint64_t>(text.data()) ^ load<uint64_t>("+00:00\0")) &
                        (uint64_t{is_utc} - 1) & 0xFFFFFFFFFFFF;
  const uint64_t digits = word & digit_bytes;
  const uint64_t pairs = digits * 10 + (digits >> 8);
  const auto hours = static_cast<uint8_t>(pairs >> 8);
  const auto minutes = static_cast<uint8_t>(pairs >> 32);
  const bool is_west = (word ^ digits) == ('+' ^ '-');
  const bool are_digits = ((digits | (digits + in_each_byte(6))) & in_each_byte(0xF0)) == 0;
  if (!((is_utc | (text.size() == 6)) & ((word == digits) | is_west) & are_digits & (hours < 24) &
        (minutes < 60)))
    return false;
  time.zone = Zone::offset;
  time.offset = (hours * 3600 + minutes * 60) * (1 - 2 * is_west);
  return true;
}

[[gnu::flatten]] bool take_ending(const Field& text, CivilTime& time) {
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
  std::array<Lanes, most_rows> digits;
  alignas(Field) std::array<char, most_rows * sizeof(Field)> space;  // a Field would be cleared
  auto* starts = reinterpret_cast<Field*>(space.data());
  const bool any_ending =
      std::ranges::any_of(rows, [=](Row row) { return texts[row].size > whole_seconds_size; });
  for (const Row row : any_ending ? rows : Rows()) {
    starts[row] =
        has_ending(texts[row]) ? Field({texts[row].data, whole_seconds_size}) : texts[row];
  }
  (stencils.*kernels().read_digits)(any_ending ? starts : texts, rows, digits.data());
  // A loop of its own for the plainest column, with no test of what that lacks.
  const auto take_all = [&](TimeSpelling known, bool has_endings) __attribute__((always_inline)) {
    for (const Row row : rows) {
      CivilTime& time = times[row].value;
      const bool is_read =
          take_digits(digits[row], known, time, fits[row]) &&
          !(has_endings && has_ending(texts[row]) && !take_ending(texts[row], time));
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
