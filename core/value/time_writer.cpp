#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstdlib>

#include "core/value/time.h"

namespace mrclean {
namespace {

namespace chrono = std::chrono;

constexpr size_t longest_conversion = 24;  // %s.%N

constexpr auto two_digits = [] {
  std::array<std::array<char, 2>, 100> pairs{};
  for (size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = {static_cast<char>('0' + i / 10), static_cast<char>('0' + i % 10)};
  }
  return pairs;
}();

int64_t days_into_year(chrono::sys_days day) {
  return (day - chrono::sys_days(chrono::year_month_day(day).year() / 1 / 1)).count();
}

// An ISO week belongs to the year that its Thursday is in.
chrono::sys_days thursday_of_week(chrono::sys_days day) {
  return day - (chrono::weekday(day) - chrono::Monday) + chrono::days(3);
}

int64_t calendar_number(char conversion, chrono::sys_days day) {
  const chrono::weekday weekday(day);
  const auto iso_year = [&] { return int{chrono::year_month_day(thursday_of_week(day)).year()}; };
  switch (conversion) {
    case 'j': return days_into_year(day) + 1;
    case 'u': return weekday.iso_encoding();
    case 'w': return weekday.c_encoding();
    case 'U': return (days_into_year(day) + 7 - (weekday - chrono::Sunday).count()) / 7;
    case 'W': return (days_into_year(day) + 7 - (weekday - chrono::Monday).count()) / 7;
    case 'V': return days_into_year(thursday_of_week(day)) / 7 + 1;
    case 'G': return iso_year();
    default: return (iso_year() + 100) % 100;
  }
}

int64_t number_for(char conversion, const CivilTime& time) {
  switch (conversion) {
    case 'Y': return time.year;
    case 'C': return time.year / 100;
    case 'y': return time.year % 100;
    case 'q': return (time.month + 2) / 3;
    case 'm': return time.month;
    case 'd': return time.day;
    case 'H': return time.hour;
    case 'I': return (time.hour + 11) % 12 + 1;
    case 'M': return time.minute;
    case 'S': return time.second;
    default: return calendar_number(conversion, time.date());
  }
}

// Empty if the conversion is a number.
std::string_view word_for(char conversion, const CivilTime& time) {
  const auto weekday = [&] { return weekday_names[chrono::weekday(time.date()).c_encoding()]; };
  switch (conversion) {
    case 'a': return weekday().substr(0, 3);
    case 'A': return weekday();
    case 'b': return month_names[time.month - 1U].substr(0, 3);
    case 'B': return month_names[time.month - 1U];
    case 'p': return time.hour < 12 ? "AM" : "PM";
    case 'P': return time.hour < 12 ? "am" : "pm";
    default: return {};
  }
}

char* write_padded(char* out, std::string_view text, const TimeDirective& directive) {
  if (directive.pad != 0 && text.size() < directive.width) {
    out = std::fill_n(out, directive.width - text.size(), directive.pad);
  }
  constexpr char lower_case_bit = 'a' ^ 'A';
  for (const char c : text) {
    const bool is_raised = directive.upper_case && is_letter(c);
    *out++ = is_raised ? static_cast<char>(c & ~lower_case_bit) : c;
  }
  return out;
}

char* write_number(char* out, int64_t number, const TimeDirective& directive) {
  if (directive.width == 2 && number >= 0 && number < 100) {
    // The usual case, with no branch on the number of digits.
    const auto [tens, ones] = two_digits[static_cast<size_t>(number)];
    *out = number < 10 ? directive.pad : tens;
    out += *out != 0;
    return store(out, ones);
  }
  const fmt::format_int digits(number);
  return write_padded(out, {digits.data(), digits.size()}, directive);
}

char* write_fraction(char* out, uint32_t nanosecond, size_t width) {
  for (size_t place = 0; place < width; ++place) {
    const int64_t digit = place < 9 ? nanosecond / power_of_ten(8 - place) % 10 : 0;
    *out++ = static_cast<char>('0' + digit);
  }
  return out;
}

// Seconds only if it has them, as the local mean times before standard zones do.
char* write_offset(char* out, int32_t offset, bool with_colons) {
  *out++ = offset < 0 ? '-' : '+';
  const auto size = static_cast<size_t>(std::abs(offset));
  out = store(out, two_digits[size / 3600]);
  for (const size_t part : {size / 60 % 60, size % 60}) {
    if (with_colons) *out++ = ':';
    out = store(out, two_digits[part]);
    if (size % 60 == 0) break;
  }
  return out;
}

char* write_unix_time(char* out, const CivilTime& time, const TimeDirective& directive) {
  if (directive.places == 0) return write_number(out, time.unix_seconds(), directive);
  const int64_t unit = power_of_ten(directive.places);
  const Int128 count =
      Int128{time.unix_seconds()} * unit + time.nanosecond / power_of_ten(9 - directive.places);
  if (!directive.has_point) return fmt::format_to(out, "{}", count);
  const Int128 size = count < 0 ? -count : count;
  return fmt::format_to(out, "{}{}.{:0{}}", count < 0 ? "-" : "", size / unit, size % unit,
                        directive.places);
}

}  // namespace

TimeWriter::TimeWriter(std::string_view pattern)
    : directives_(parse_time_pattern(pattern)), form_(form_of(directives_)) {
  for (const TimeDirective& directive : directives_) {
    needs_instant_ |= directive.conversion == 's' || to_lower(directive.conversion) == 'z';
    longest_ += directive.text.size() + std::max(directive.width, longest_conversion);
  }
  longest_ = std::max(longest_, form_.text.size());
}

TimeWriter::Form TimeWriter::form_of(const std::vector<TimeDirective>& directives) {
  constexpr std::string_view blank_letters = "CymdHMS";
  Form form;
  constexpr size_t spare = sizeof form.text - 2;
  form.blanks.fill(spare);
  std::string text;
  for (const TimeDirective& directive : directives) {
    text += directive.text;
    if (directive.conversion == 0) continue;
    const std::string letters =
        directive.conversion == 'Y' ? "Cy" : std::string{directive.conversion};
    if (directive.pad != '0' || directive.width != 2 * letters.size()) return {};
    for (const char letter : letters) {
      const size_t blank = blank_letters.find(letter);
      if (blank == std::string_view::npos || form.blanks[blank] != spare) return {};
      form.blanks[blank] = static_cast<uint8_t>(text.size());
      text += "00";
    }
  }
  if (text.size() > spare) return {};
  form.size = static_cast<uint8_t>(text.copy(form.text.data(), text.size()));
  return form;
}

[[gnu::always_inline]] inline char* TimeWriter::Form::write(char* out,
                                                            const CivilTime& time) const {
  const std::array<size_t, 7> numbers{time.year / 100U, time.year % 100U, time.month, time.day,
                                      time.hour,        time.minute,      time.second};
  store(out, text);
#pragma GCC unroll 7
  for (size_t i = 0; i < numbers.size(); ++i) store(out + blanks[i], two_digits[numbers[i]]);
  return out + size;
}

char* TimeWriter::write(char* out, const CivilTime& time) const {
  return form_.size == 0 ? write_directives(out, time) : form_.write(out, time);
}

void TimeWriter::write(const Time* times, Rows rows, Field* texts, Arena& arena) const {
  const auto write_each = [=](auto write_one) {
    for (const Row row : rows)
      texts[row] = times[row].null ? Field(FieldKind::null) : Field(write_one(times[row].value));
  };
  if (form_.size == 0) {
    return write_each([&](const CivilTime& time) {
      return arena.keep(write_directives(arena.room(longest_), time));
    });
  }
  // With a copy, the compiler need not fear that the stores change it.
  const Form form = form_;
  char* next = arena.array<char>(rows.size() * form.size).data();
  write_each([&](const CivilTime& time) {
    const std::string_view text(next, form.size);
    next = form.write(next, time);
    return text;
  });
}

[[gnu::noinline]] char* TimeWriter::write_directives(char* out, const CivilTime& time) const {
  for (const TimeDirective& directive : directives_) {
    for (const char c : directive.text) *out++ = c;
    if (directive.conversion == 0) break;
    if (directive.conversion == 'f') {
      out = write_fraction(out, time.nanosecond, directive.width);
    } else if (directive.conversion == 's') {
      out = write_unix_time(out, time, directive);
    } else if (directive.conversion == 'z') {
      out = write_offset(out, time.offset, directive.has_colon);
    } else if (directive.conversion == 'Z') {
      out = std::copy_n("UTC", 3, out);
      if (time.offset != 0) out = write_offset(out, time.offset, true);
    } else if (const std::string_view word = word_for(directive.conversion, time); !word.empty()) {
      out = write_padded(out, word, directive);
    } else {
      out = write_number(out, number_for(directive.conversion, time), directive);
    }
  }
  return out;
}

char* write_time(char* out, const CivilTime& time) {
  static const TimeWriter whole_seconds("%F %T");
  out = whole_seconds.write(out, time);
  if (time.nanosecond != 0) {
    const uint64_t last_digits = digits_of(time.nanosecond % 100'000'000);
    const int trailing_zeros = std::countl_zero(last_digits) / 8;
    *out++ = '.';
    *out++ = static_cast<char>('0' + time.nanosecond / 100'000'000);
    out = store(out, last_digits | in_each_byte('0')) - trailing_zeros;
  }
  return time.zone == Zone::offset ? write_offset(out, time.offset, true) : out;
}

}  // namespace mrclean
