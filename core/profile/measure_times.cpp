#include <array>

#include "core/profile/measures.h"

// Whether a column's dates have the month or the day first is known only at its end. So a date
// whose order matters goes to the distribution of each order that it fits.

namespace mrclean {
namespace {

constexpr TimeSpelling month_first{};
constexpr TimeSpelling day_first{.is_day_first = true};

// Takes a text that parse_times() could not read with the month first, with the fit that it found.
// Returns whether the text is a time with dashes, or with the day first.
bool parse_rare_time(std::string_view text, CivilTime& time, Fit& fit) {
  if (fit == Fit::plain && parse_dashed_time(text, month_first, time, fit)) return true;
  // A date with dots has been tried with the day first already.
  if (fit != Fit::only_other || style_of_time(text).date == TimeStyle::Date::dots) return false;
  Fit ignored{};
  return parse_time(text, day_first, time) || parse_dashed_time(text, day_first, time, ignored);
}

Trait trait_of_time(Fit fit) {
  static constexpr std::array by_fit{Trait::time, Trait::month_first, Trait::day_first,
                                     Trait::either_first};
  static_assert(by_fit[static_cast<size_t>(Fit::only_other)] == Trait::day_first);
  return by_fit[static_cast<size_t>(fit)];
}

// Seconds count even if they are written as :00, and so does a zone.
bool has_more_than_minutes(std::string_view text, const CivilTime& time) {
  constexpr size_t clock_part_size = sizeof ":00" - 1;
  const bool ends_in_seconds =
      text[text.size() - clock_part_size] == ':' && text[text.size() - 2 * clock_part_size] == ':';
  return time.second != 0 || time.nanosecond != 0 || time.zone != Zone::none || ends_in_seconds;
}

void add_instants(const WeightedValues& values, Rows rows, const Time* times,
                  Distribution<Instant>& distribution) {
  if (rows.empty()) return;
  std::array<double, most_rows> seconds;
  for (const Row row : rows) seconds[row] = static_cast<double>(times[row].value.unix_seconds());
  distribution.add(values, rows, seconds.data(), [&](Row row) {
    return Instant(static_cast<int64_t>(seconds[row]), int32_t{times[row].value.offset});
  });
}

}  // namespace

RowSelection Measures::add_times(const WeightedValues& values, const Field* trimmed, Rows rows) {
  const RowSelection likely =
      select_rows(rows, [&](Row row) { return is_like_time(trimmed[row].text()); });
  if (likely.empty()) return {};
  std::array<Time, most_rows> times;
  std::array<Fit, most_rows> fits;
  parse_times(trimmed, likely, month_first, times.data(), fits.data());
  RowSelection readable = select_rows(likely, [&](Row row) {
    return !times[row].null || parse_rare_time(trimmed[row].text(), times[row].value, fits[row]);
  });
  if (readable.empty()) return {};

  formats_.time_styles.resize(TimeStyle::count);
  values.note_by_class<TimeStyle::count>(formats_.time_styles, readable, [&](Row row) {
    const std::string_view text = trimmed[row].text();
    const TimeStyle style = style_of_time(text);
    // With dots the day is always first.
    if (style.date == TimeStyle::Date::dots) fits[row] = Fit::plain;
    if (!style.has_year_first() && has_short_year(text)) formats_.has_short_years = true;
    if (trimmed[row].kind == FieldKind::day_first_text) formats_.is_read_day_first = true;
    if (!formats_.has_seconds) formats_.has_seconds = has_more_than_minutes(text, times[row].value);
    return style.index();
  });
  values.note_by_class<exclusive_trait_count>(formats_.traits, readable,
                                              [&](Row row) { return trait_of_time(fits[row]); });

  const auto rows_with = [&](Fit wanted) {
    return select_rows(readable, [&](Row row) { return fits[row] == wanted; });
  };
  const RowSelection unambiguous = rows_with(Fit::plain);
  add_instants(values, unambiguous, times.data(), times_);
  if (unambiguous.size() == readable.size()) return readable;

  add_instants(values, rows_with(Fit::only_this), times.data(), month_first_times_);
  add_instants(values, rows_with(Fit::only_other), times.data(), day_first_times_);
  const RowSelection ambiguous = rows_with(Fit::both);
  add_instants(values, ambiguous, times.data(), month_first_times_);
  for (const Row row : ambiguous) std::swap(times[row].value.month, times[row].value.day);
  add_instants(values, ambiguous, times.data(), day_first_times_);
  return readable;
}

}  // namespace mrclean
