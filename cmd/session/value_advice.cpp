#include "cmd/session/value_advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/characters.h"
#include "core/data/advice.h"
#include "core/value/number_text.h"

namespace mrclean {
namespace {

// These are offered beside an option, which would change the other columns too. Each says when it
// is right, since removing a mark that parts no thousands would turn 1.25 into 125.
constexpr std::string_view one_column_with_comma =
    R"( For one column alone, write replace(x, ",", ".") if any points in it are decimal marks )"
    R"(too, or replace(replace(x, ".", ""), ",", ".") if they part thousands.)";
constexpr std::string_view one_column_with_point =
    R"( For one column alone, write replace(replace(x, ",", ""), ".", ".") if any commas in it )"
    "part thousands: a point that the job writes is a decimal point.";

bool is_number(const std::string& text, char mark, const Dialect& dialect) {
  Decimal number;
  const NumberStatus status =
      dialect.groups_digits ? parse_number(text, mark, number) : parse_decimal(text, mark, number);
  return status == NumberStatus::ok;
}

// A time that begins with a date of three numbers.
class DateSample {
 public:
  explicit DateSample(std::string_view text) {
    text = trim(text);
    date_ = text.substr(0, text.find_first_not_of("0123456789/.-"));
    clock_ = text.substr(date_.size());
  }

  // A date with points is always day-first.
  bool may_have_either_order() const { return separator() != '.'; }
  bool has_short_year() const {
    const std::string_view last_number = date_.substr(date_.find_last_of("/.-") + 1);
    return last_number.size() == 2;
  }

  // The pattern that reads it, if its numbers are in an order such as "dmy".
  std::string pattern(std::string_view order) const {
    std::string text;
    for (const char part : order) {
      if (!text.empty()) text += separator();
      const bool is_long_year = part == 'y' && !has_short_year();
      text += '%';
      text += is_long_year ? 'Y' : part;
    }
    return clock_.empty() ? text : text + clock_pattern();
  }

 private:
  char separator() const {
    const size_t at = date_.find_first_of("/-");
    return at == date_.npos ? '.' : date_[at];
  }

  std::string clock_pattern() const {
    const auto has = [&](std::string_view characters) {
      return clock_.find_first_of(characters) != clock_.npos;
    };
    const std::string_view digits = clock_.substr(0, clock_.find_first_of("+-"));
    const bool has_half_day = has("APap");
    std::string text = clock_.front() == ',' ? ", " : std::string(1, clock_.front());
    text += has_half_day ? "%I:%M" : "%H:%M";
    if (std::ranges::count(digits, ':') > 1) text += ":%S";
    if (has(".")) text += ".%f";
    if (has_half_day) text += " %p";
    if (has("+-ZUG")) text += " %z";  // an offset, or Z, UTC or GMT
    return text;
  }

  std::string_view date_;
  std::string_view clock_;
};

// Recognises by its digits a number that stands for a recent time in a spreadsheet or in Unix.
std::string advice_on_serial_time(std::string_view text) {
  constexpr size_t digits_of_serial_day = 5;
  constexpr size_t digits_of_unix_seconds = 10;
  text = trim(text);
  if (text.find_first_not_of("0123456789.,") != text.npos) return {};
  const size_t digits = std::min(text.find_first_of(".,"), text.size());
  if (digits == digits_of_serial_day)
    return "If it is a spreadsheet's serial day, read it with excel_time(x).";
  if (digits == digits_of_unix_seconds) return R"(If it is Unix seconds, write time(x, "%s").)";
  return {};
}

}  // namespace

bool is_only_day_first(const std::string& date) {
  CivilTime time;
  Fit fit{};
  parse_time(date, {.is_day_first = true}, time, fit);
  return fit == Fit::only_this;
}

bool has_short_year(const std::string& date) { return DateSample(date).has_short_year(); }

std::string advice_for_day_first(const std::string& date, const Plan& plan) {
  return fmt::format(fmt::runtime(plan.day_first_advice), DateSample(date).pattern("dmy"));
}

std::string advice_on_order(const std::string& date, const Plan& plan) {
  const DateSample sample(date);
  const auto by_pattern = [&](std::string_view order) {
    return plan.says_assumptions ? fmt::format(R"(write time(x, "{}"))", sample.pattern(order))
                                 : fmt::format("give --time-input '{}'", sample.pattern(order));
  };
  if (!is_only_day_first(date)) {
    const bool is_told = plan.dialect.is_day_first && sample.may_have_either_order();
    return fmt::format("If the month comes first, {}{}.",
                       is_told ? "leave out --day-first, or " : "", by_pattern("mdy"));
  }
  std::string advice = advice_for_day_first(date, plan);
  if (plan.says_assumptions) advice += fmt::format(" For one column alone, {}.", by_pattern("dmy"));
  if (sample.has_short_year())
    advice += fmt::format(" If the year comes first, {}.", by_pattern("ymd"));
  return advice;
}

std::string advice_on_open_order(const std::string& date, const Plan& plan) {
  const DateSample sample(date);
  return fmt::format(R"({} If those have the month first, write time(x, "{}", "{}").)",
                     advice_for_day_first(date, plan), sample.pattern("dmY"),
                     sample.pattern("mdy"));
}

std::string advice_on_either_order(const std::string& date) {
  const DateSample sample(date);
  return fmt::format(R"(Write time(x, "{}") if the day comes first, or else time(x, "{}").)",
                     sample.pattern("dmy"), sample.pattern("mdy"));
}

std::string advice_on_any_order(const std::string& date) {
  const DateSample sample(date);
  return fmt::format(
      "Give --time-input '{}' if the month comes first, '{}' if the day does, or '{}' if the year "
      "does.",
      sample.pattern("mdy"), sample.pattern("dmy"), sample.pattern("ymd"));
}

bool is_only_with_comma(const std::string& number, const Dialect& dialect) {
  return is_number(number, ',', dialect);
}

std::string advice_on_mark(const std::string& number, const Plan& plan) {
  if (is_only_with_comma(number, plan.dialect)) {
    return fmt::format("If the comma is a decimal mark, give --decimal-comma.{}",
                       plan.says_assumptions ? one_column_with_comma : "");
  }
  if (!plan.says_assumptions) return "If the point is a decimal mark, leave out --decimal-comma.";
  return fmt::format("If the point is a decimal mark, {}give --decimal-point.{}",
                     plan.dialect.decimal_mark == ',' ? "leave out --decimal-comma, and " : "",
                     one_column_with_point);
}

std::string advice_on_open_mark(bool has_comma) {
  if (has_comma) return "Give --decimal-point if it parts thousands, or else --decimal-comma.";
  return fmt::format("Give --decimal-comma if it parts thousands, or else --decimal-point.{}",
                     one_column_with_point);
}

std::string advice_on_value(Reason reason, const std::string& value, const Plan& plan) {
  const Dialect& dialect = plan.dialect;
  if (value.find('\0') != std::string::npos) return std::string(utf16_advice);
  if (reason == Reason::bad_encoding) return std::string(encoding_advice);
  // A task has one mark, and may reject a good number for what it is, such as an id of 7.0.
  const bool may_be_misread =
      plan.says_assumptions || !is_number(value, dialect.decimal_mark, dialect);
  if (reason == Reason::bad_number && may_be_misread &&
      is_number(value, '.', dialect) != is_number(value, ',', dialect))
    return advice_on_mark(value, plan);
  if (!plan.says_assumptions) return {};
  const std::string_view first = first_characters(value, 1);
  const bool is_full_width_digit = first >= "０" && first <= "９";
  if (is_full_width_digit) return "The digits are full-width; normalize(x) makes them plain.";
  CivilTime time;
  Fit fit{};
  const bool is_time = parse_time(value, {}, time, fit);
  if (reason == Reason::bad_number && (is_time || fit != Fit::plain))
    return "It is a date: compare it as time(x), or count its days with "
           R"(time_between(time("1970-01-01"), x, "day").)";
  if (reason != Reason::bad_time) return {};
  // A date that was rejected and fits month-first was read day-first.
  const bool may_have_either_order = DateSample(value).may_have_either_order();
  if (fit == Fit::only_other || (fit == Fit::only_this && is_time && may_have_either_order))
    return advice_on_order(value, plan);
  return advice_on_serial_time(value);
}

}  // namespace mrclean
