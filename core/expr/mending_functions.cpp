#include "core/base/folding.h"
#include "core/base/mojibake.h"
#include "core/expr/functions.h"

// The functions that undo what other programs and other typists have done to a value.

namespace mrclean::expr {
namespace {

// A sound field is handed on whole, so that JSON's numbers and missing keys stay what they are.
Term make_repair(Operands operands) {
  const auto repair = [](RowContext context, const Field& field) {
    const std::string_view text = repaired(field.text(), context.arena());
    return text.size() == field.size ? field : text_from(field, text);
  };
  return {ValueType::field, per_row(repair, as_text(operands[0]))};
}

// Spreadsheets count 1900-01-01 as day 1, and take 1900 for a leap year.
bool set_serial_day(const Decimal& serial, CivilTime& time) {
  constexpr int64_t milliseconds_a_second = 1000;
  constexpr int64_t nanoseconds_a_millisecond = 1'000'000;
  constexpr int64_t milliseconds_a_day = 86'400'000;
  constexpr int64_t day_that_never_was = 60;  // 1900-02-29
  constexpr int64_t first_unix_day = 25'569;
  constexpr int32_t places_for_milliseconds = 8;
  constexpr int64_t most_places = 15;
  constexpr int64_t places_of_whole_seconds = -3;  // in a count of milliseconds

  // With fewer places, the milliseconds would be only the error of rounding.
  const bool has_milliseconds = normalized(serial).scale >= places_for_milliseconds;
  Decimal scaled;
  int64_t milliseconds = 0;
  const bool fits = round(serial, most_places, scaled) &&
                    multiply(scaled, Decimal(milliseconds_a_day), scaled) &&
                    round(scaled, has_milliseconds ? 0 : places_of_whole_seconds, scaled) &&
                    to_integer(scaled, milliseconds);
  const int64_t day = milliseconds / milliseconds_a_day;
  if (!fits || milliseconds < 0 || day == day_that_never_was) return false;

  const int64_t epoch = day < day_that_never_was ? first_unix_day - 1 : first_unix_day;
  const int64_t fraction = milliseconds % milliseconds_a_second;
  const int64_t since_epoch = milliseconds - fraction - epoch * milliseconds_a_day;
  if (!time.set_clock_seconds(since_epoch / milliseconds_a_second)) return false;
  time.nanosecond = static_cast<uint32_t>(fraction * nanoseconds_a_millisecond);
  return true;
}

Term make_excel_time(Operands operands) {
  const Slot source = first_source(operands[0]);
  const auto convert = [source](RowContext context, const Number& serial) {
    Time time{};
    time.null = serial.null || !set_serial_day(serial.value, time.value);
    if (time.null && !serial.null) context.reject(Reason::bad_time, source);
    return time;
  };
  return term_of(per_row(convert, as_number(operands[0])));
}

}  // namespace

const std::vector<Function> mending_functions{
    {"excel_time", "number", 1, 1, make_excel_time},
    {"fingerprint", "text", 1, 1, make_respelling<fingerprint_of>},
    {"repair", "text", 1, 1, make_repair},
    {"unaccent", "text", 1, 1, make_respelling<unaccented>},
};

}  // namespace mrclean::expr
