#include <fmt/format.h>

#include <algorithm>

#include "cmd/profile/column_names.h"
#include "cmd/profile/findings.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"

// How a column's times are written.

namespace mrclean {
namespace {

using Clock = TimeStyle::Clock;
using Date = TimeStyle::Date;

// Whether each date such as 1/2/2024 can only have been meant in one way.
bool is_order_known(const ColumnProfile& column, const Dialect& dialect) {
  const bool has_days = column[Trait::day_first].count > 0;
  const bool has_months = column[Trait::month_first].count > 0;
  if (has_days && has_months) return false;
  if (column[Trait::either_first].count == 0) return true;
  // Two spellings come from two sources, and what one shows does not hold for the other.
  const bool has_two_sources = column.formats.times_with(Date::slashes).count > 0 &&
                               column.formats.times_with(Date::dashes).count > 0;
  return dialect.is_day_first ? !has_months : (has_days || has_months) && !has_two_sources;
}

// Gives the expression that writes a time with its clock, in the style that most of the column's
// times in ISO 8601 have.
std::string with_iso_clock(const std::string& text, const FormatCounts& formats) {
  const Cases with_t = formats.times_with(Clock::after_t);
  const bool has_t = with_t.count > formats.times_with(Date::iso, Clock::after_space).count;
  if (!formats.has_seconds)
    return fmt::format(R"(format_time({}, "%F{}%R"))", text, has_t ? 'T' : ' ');
  std::string written = fmt::format("time({})", text);
  if (!has_t) return written;
  written = fmt::format(R"(replace({}, " ", "T"))", written);
  return with_t.sample.ends_with('Z') ? fmt::format(R"(replace({}, "+00:00", "Z"))", written)
                                      : written;
}

// Gives the line that writes the column's times as ISO 8601. A date gains no clock.
std::string rewriting(const ColumnProfile& column, bool rewrites_iso) {
  const FormatCounts& formats = column.formats;
  const std::string name = reference_to(column);
  const std::string text = with_year_first(column);
  const std::string date = fmt::format(R"(format_time({}, "%F"))", text);
  const uint64_t dates = formats.times_with(Clock::none).count;

  std::string written = date;
  if (dates < formats.times().count) {
    written = with_iso_clock(text, formats);
    if (dates > 0) written = fmt::format("if({}, {}, {})", matching(column, ":"), written, date);
    // A time that is in ISO 8601 already keeps its digits and its zone as they are.
    if (!rewrites_iso && formats.times_with(Date::iso).count > 0)
      written = fmt::format("if({}, {}, {})", matching(column, R"(^\d{4}-[^m]*[^AaPpMm]$)"), name,
                            written);
  }
  return setting(column, fmt::format("coalesce(try({}), {})", written, name));
}

// A date alone is not another spelling of that date with a clock.
bool is_spelled_alike(TimeStyle style, Date date, Clock clock) {
  return style.date == date && (style.clock == Clock::none || style.clock == clock);
}

void find_mixed_times(const ColumnProfile& column, bool knows_order, Findings& found) {
  const std::vector<Cases>& styles = column.formats.time_styles;
  const auto usual = std::ranges::max_element(styles, {}, &Cases::count);
  const Date date = TimeStyle::at(static_cast<size_t>(usual - styles.begin())).date;
  const Clock clock =
      std::ranges::max({Clock::after_space, Clock::after_t, Clock::half_day}, {},
                       [&](Clock each) { return column.formats.times_with(date, each).count; });
  Cases others;
  bool are_all_iso = true;
  for (size_t i = 0; i < styles.size(); ++i) {
    if (styles[i].count == 0) continue;
    const TimeStyle style = TimeStyle::at(i);
    if (!is_spelled_alike(style, date, clock)) others += styles[i];
    are_all_iso &= style.date == Date::iso && style.clock != Clock::half_day;
  }
  if (others.count == 0) return;

  const bool is_live = knows_order && !are_all_iso && !column.formats.has_short_years;
  found.push_back({.kind = "mixed-times",
                   .column = &column,
                   .where = others,
                   .what = counted(others.count, "time is", "times are") + " not written like {}",
                   .advice = is_live ? "Write them all as ISO 8601:" : "To write them all alike:",
                   .mend = {.line = rewriting(column, are_all_iso), .is_live = is_live},
                   .example = usual->sample});
}

void find_order(const ColumnProfile& column, const Dialect& dialect, Findings& found) {
  const Cases& days = column[Trait::day_first];
  const Cases& months = column[Trait::month_first];
  const Cases& either = column[Trait::either_first];
  const Mend mend{.line = rewriting(column, /*rewrites_iso=*/false)};
  if (days.count > 0 && (!dialect.is_day_first || months.count > 0)) {
    found.push_back(
        {.kind = "day-first",
         .column = &column,
         .where = days,
         .what = counted(days.count, "date fits", "dates fit") + " only day-first",
         .advice =
             months.count > 0
                 ? fmt::format("The orders are mixed: {} only month-first. To take the commoner:",
                               counted(months.count, "fits", "fit"))
                 : "--day-first says so for all columns. To write them as ISO 8601:",
         .mend = mend});
  } else if (either.count > 0 && days.count + months.count == 0 && !dialect.is_day_first) {
    found.push_back(
        {.kind = "either-first",
         .column = &column,
         .where = either,
         .what =
             counted(either.count, "date fits", "dates fit") + " both day-first and month-first",
         .advice = column.is_day_first ? "Other columns are day-first. If this one is too:"
                                       : "If the day is first, give --day-first. If the month is:",
         .mend = mend});
  }
}

// With no date beside them, numbers pass for serial days only if they are of recent decades and the
// column is named as a date.
bool are_all_serial_days(const ColumnProfile& column) {
  constexpr double day_of_1980 = 29'221;
  constexpr double day_of_2050 = 54'789;
  return is_named_as_date(column.name) && column.histogram.low() >= day_of_1980 &&
         column.histogram.high() < day_of_2050;
}

}  // namespace

void find_times(const ColumnProfile& column, const FindingContext& context, Findings& found) {
  if (column.type != ColumnType::time) return;
  // 17/03/25 may begin with its year, so a job reads it day-first only by the option.
  const Cases& days = column[Trait::day_first];
  if (column.formats.has_short_years && days.count > 0 && !context.dialect.is_day_first) {
    found.push_back({.kind = "day-first",
                     .column = &column,
                     .where = days,
                     .what = counted(days.count, "date does", "dates do") + " not fit month-first",
                     .advice = "If the day is first, and not the year, give --day-first.",
                     .mend = {.line = "day-first", .phase = Mend::Phase::reading}});
    return;
  }
  const size_t found_before = found.size();
  find_mixed_times(column, is_order_known(column, context.dialect), found);
  // A live line will write the column as ISO 8601, which leaves no order of day and month to
  // settle.
  if (found.size() == found_before || !found.back().mend.is_live)
    find_order(column, context.dialect, found);
}

void find_serial_dates(const ColumnProfile& column, Findings& found) {
  constexpr uint64_t least_dates_percent = 5;
  const Cases& serials = column[Trait::serial_day];
  const uint64_t times = column.formats.times().count;
  if (serials.count == 0 || column.type == ColumnType::text) return;
  if (column.type == ColumnType::number) {
    const bool is_among_dates = serials.count == column.formats.numbers().count &&
                                reaches_percent(times, column.values, least_dates_percent);
    if (!is_among_dates && !are_all_serial_days(column)) return;
  }
  const std::string name = reference_to(column);
  std::string choices = fmt::format(R"({}, format_time(excel_time({}), "%F"))",
                                    matching(column, R"(^[1-6]\d{4}(\.0*)?$)"), name);
  if (column.formats.has_fractions)
    choices +=
        fmt::format(", {}, excel_time({})", matching(column, R"(^[1-6]\d{4}[.,]\d+$)"), name);
  found.push_back({.kind = "serial-dates",
                   .column = &column,
                   .where = serials,
                   .what = counted(serials.count, "number looks", "numbers look") +
                           " like a spreadsheet's serial days",
                   .advice = "To write them as dates:",
                   .mend = {.line = setting(column, fmt::format("case({}, {})", choices, name)),
                            .phase = Mend::Phase::spellings}});
}

}  // namespace mrclean
