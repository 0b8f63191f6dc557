#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "cmd/profile/column_names.h"
#include "cmd/profile/findings.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "core/expr/quoting.h"

// Numbers and times that lie far from the rest: placeholders such as -9999, and outliers. Both are
// judged from the two tails of a column, which are its few least and its few greatest values. The
// low tail is negated, so that one piece of code serves both ends.

namespace mrclean {
namespace {

using Entry = Extremes::Entry;
using Tail = std::span<const Entry>;  // the outermost value comes first

constexpr double seconds_per_day = 86400;

// One end of a column's values, turned so that its far values are the greatest.
struct End {
  Tail tail;
  double sign;  // turns the tail's values back
  std::vector<const Entry*> placeholders{};
};

using Ends = std::array<End, 2>;
constexpr size_t low_side = 0;
constexpr size_t high_side = 1;

size_t opposite(size_t side) { return 1 - side; }

// Gives the outermost value of the tail once `few` rows are left out, turned as the other end is.
double inner_value(Tail tail, uint64_t few) {
  uint64_t count = 0;
  for (const Entry& entry : tail) {
    count += entry.count;
    if (count > few) return -entry.value;
  }
  return -tail.back().value;
}

// Whether the number is written only with nines, as 99 and 999.9 are.
bool is_nines(double magnitude) {
  const std::string digits = fmt::format("{}", magnitude);
  return magnitude >= 9 && digits.find_first_not_of("9.") == digits.npos;
}

// Whether -1, which begins the low tail, is no part of the run of values above it.
bool is_minus_one_apart(Tail tail) {
  constexpr size_t many_values = 10;
  constexpr uint64_t far_commoner = 5;
  constexpr size_t few_values = 3;  // -1 and 1 often stand for two classes
  const double next = -tail[1].value;
  // Below counts that begin at 0, it must be far commoner than its neighbours.
  if (next == 0) {
    return tail.size() > many_values &&
           tail[0].count > far_commoner * std::max(tail[1].count, tail[2].count);
  }
  return next > 1 || (next > 0 && tail.size() > few_values);
}

// Whether the tail's first number stands for no value. `span` is the width of the other values.
bool stands_for_no_number(Tail tail, double sign, double span) {
  constexpr size_t several_values = 5;
  constexpr size_t many_values = 10;
  constexpr double far_ratio = 4;
  constexpr double two_nines = 99;
  constexpr double three_nines = 999;
  const bool is_low_end = sign < 0;
  const double value = sign * tail[0].value;
  const double next = sign * tail[1].value;
  const double gap = tail[0].value - tail[1].value;
  if (value == -1) return is_low_end && is_minus_one_apart(tail);
  if (!is_nines(std::abs(value))) return false;
  if (value < 0) return is_low_end && (next >= 0 || (value <= -two_nines && gap >= span / 2));

  // Among only a few values, 99 is likelier a price.
  const double least = tail.size() > several_values ? two_nines : three_nines;
  if (is_low_end || value < least) return false;
  return value >= far_ratio * std::abs(next) ||
         (value >= three_nines && gap >= span && tail.size() > many_values);
}

// Whether the tail's first time lies far out, where some calendar or program begins or ends.
bool stands_for_no_time(Tail tail, double sign, double span) {
  constexpr auto epoch_years = std::to_array<uint16_t>({1, 1753, 1900, 1970});
  constexpr uint16_t last_year = 9999;
  constexpr double tolerance = 2 * seconds_per_day;  // for zones, and Excel's 1899-12-30
  constexpr double least_gap = 2 * 365 * seconds_per_day;
  const double seconds = sign * tail[0].value;
  const auto start_of = [](uint16_t year) {
    return static_cast<double>(CivilTime{year}.unix_seconds());
  };
  const auto is_near = [&](uint16_t year) {
    return std::abs(start_of(year) - seconds) <= tolerance;
  };
  return (seconds >= start_of(last_year) || std::ranges::any_of(epoch_years, is_near)) &&
         tail[0].value - tail[1].value > std::max(span / 2, least_gap);
}

// Whether the gap after the tail's first entry is wider than the rest of the tail can explain.
//
// A heavy tail, as of amounts, has wide gaps. With distances from `origin` on a logarithmic scale,
// the gap at rank r is about 1/r of one common scale. This estimates that scale from the next
// `compared` rows, as Hill's estimator does, and asks that the first gap be many times as wide.
bool begins_with_gap(Tail tail, double origin, double compared) {
  constexpr double least_ratio = 1.5;
  constexpr double few_ranks = 10;
  constexpr double least_gap_if_few = 1;
  constexpr double ample_ranks = 20;
  constexpr double scales_if_ample = 7;
  constexpr double scales_otherwise = 9;
  const auto distance = [&](size_t at) { return tail[at].value - origin; };
  if (distance(1) <= 0 || distance(0) < least_ratio * distance(1)) return false;

  double sum = 0;
  double rank = 0;
  for (size_t at = 1; at + 1 < tail.size() && rank < compared && distance(at + 1) > 0; ++at) {
    rank += static_cast<double>(tail[at].count);
    sum += rank * std::log(distance(at) / distance(at + 1));
  }
  const double gap = std::log(distance(0) / distance(1));
  if (rank == 0 || (rank < few_ranks && gap <= least_gap_if_few)) return false;
  return gap > (rank < ample_ranks ? scales_otherwise : scales_if_ample) * sum / rank;
}

// Counts the entries beyond the innermost wide gap that has no more than `few` rows beyond it.
size_t count_outliers(Tail tail, double origin, uint64_t few, uint64_t values) {
  constexpr size_t least_entries_left = 5;
  constexpr double values_per_compared = 5;
  constexpr double least_compared = 4;
  constexpr double most_compared = 30;
  const double compared =
      std::clamp(static_cast<double>(values) / values_per_compared, least_compared, most_compared);
  size_t outliers = 0;
  uint64_t rows_beyond = 0;
  for (size_t i = 0; i + least_entries_left < tail.size(); ++i) {
    rows_beyond += tail[i].count;
    if (rows_beyond > few) break;
    if (begins_with_gap(tail.subspan(i), origin, compared)) outliers = i + 1;
  }
  return outliers;
}

// The most rows that may lie beyond a gap and still be outliers.
uint64_t most_outlying_rows(uint64_t values) {
  constexpr uint64_t values_per_outlier = 50;
  constexpr uint64_t enough_for_several = 30;
  constexpr uint64_t several = 3;
  return std::max<uint64_t>(values / values_per_outlier,
                            values >= enough_for_several ? several : 1);
}

std::string constant_for(double value, ColumnType type) {
  if (type == ColumnType::number) return fmt::format("{}", value);
  CivilTime time;
  time.set_clock_seconds(static_cast<int64_t>(value));
  std::array<char, longest_time> text;
  return expr::quoted_text({text.data(), write_time(text.data(), time)});
}

// Moves the outermost values that stand for no value from the tails to their placeholders.
void take_placeholders(ColumnType type, uint64_t few, Ends& ends) {
  const auto stands_for_none =
      type == ColumnType::number ? stands_for_no_number : stands_for_no_time;
  // The low end is judged again once the high end's placeholders no longer stretch the span.
  for (const size_t side : {low_side, high_side, low_side}) {
    End& end = ends[side];
    const Tail other = ends[opposite(side)].tail;
    while (end.tail.size() > 1 &&
           stands_for_none(end.tail, end.sign, end.tail[1].value - inner_value(other, few))) {
      end.placeholders.push_back(end.tail.data());
      end.tail = end.tail.subspan(1);
    }
  }
}

// The condition that the value is one of an end's placeholders.
std::string is_one_of_placeholders(const ColumnProfile& column, std::span<const End> ends) {
  std::vector<std::string> constants;
  for (const End& end : ends) {
    for (const Entry* entry : end.placeholders)
      constants.push_back(constant_for(end.sign * entry->value, column.type));
  }
  return fmt::format("{} in ({})", value_of(column), join(constants, ", "));
}

void report_placeholders(const ColumnProfile& column, const Ends& ends, Findings& found) {
  Cases all;
  for (const End& end : ends) {
    for (const Entry* entry : end.placeholders) all += entry->cases();
  }
  if (all.count == 0) return;
  found.push_back(
      {.kind = "placeholder",
       .column = &column,
       .where = all,
       .what = counted(all.count, "value lies", "values lie") +
               " far from the rest, and may stand for none",
       .advice = "If so, clear them:",
       .mend = {.line = setting_where(column, is_one_of_placeholders(column, ends), "null"),
                .phase = Mend::Phase::rows}});
}

// The condition that the value lies beyond a round bound between the last outlier and the rest.
std::string is_beyond(const ColumnProfile& column, const End& end, double outlier, double usual) {
  const double half_gap = (outlier - usual) / 2;
  const double unit = std::pow(10, std::floor(std::log10(half_gap)));
  const double middle = usual + half_gap;
  const double bound = unit < 1 ? middle : std::round(middle / unit) * unit;
  std::string condition = fmt::format("{} {} {}", value_of(column), end.sign < 0 ? '<' : '>',
                                      constant_for(end.sign * bound, column.type));
  if (!end.placeholders.empty())
    condition += " and not " + is_one_of_placeholders(column, {&end, 1});
  return condition;
}

// A gap must be wide beside the span of the usual values, which a long tail at the other end may
// stretch. A zero beyond any gap is suspect.
bool is_wide_gap(double outlier, double usual, double span) {
  constexpr double least_share_of_span = 0.4;
  return outlier == 0 || outlier - usual > least_share_of_span * span;
}

void report_outliers(const ColumnProfile& column, uint64_t few, const Ends& ends, Findings& found) {
  std::array<Tail, 2> tails;
  std::array<size_t, 2> counts{};
  for (const size_t side : {low_side, high_side}) {
    // In a column of few values, a tail reaches the other end's placeholders, which are cut off.
    Tail& tail = tails[side];
    tail = ends[side].tail;
    while (tail.size() > 1 && -tail.back().value > ends[opposite(side)].tail.front().value)
      tail = tail.first(tail.size() - 1);
    counts[side] =
        count_outliers(tail, inner_value(ends[opposite(side)].tail, few), few, column.values);
  }
  const double span =
      tails[low_side][counts[low_side]].value + tails[high_side][counts[high_side]].value;

  Cases outliers;
  std::vector<std::string> conditions;
  std::array<std::string, 2> usual;
  for (const size_t side : {low_side, high_side}) {
    const Tail tail = tails[side];
    size_t count = counts[side];
    if (count > 0 && !is_wide_gap(tail[count - 1].value, tail[count].value, span)) count = 0;
    usual[side] = visible(trim(tail[count].cases().sample));
    if (count == 0) continue;
    for (const Entry& entry : tail.first(count)) outliers += entry.cases();
    conditions.push_back(is_beyond(column, ends[side], tail[count - 1].value, tail[count].value));
  }
  if (outliers.count == 0) return;
  found.push_back({.kind = "outliers",
                   .column = &column,
                   .where = outliers,
                   .what = fmt::format("{} far from the rest, which are {} to {}",
                                       counted(outliers.count, "value lies", "values lie"),
                                       usual[low_side], usual[high_side]),
                   .advice = "If they are wrong, clear them:",
                   .mend = {.line = setting_where(column, join(conditions, " or "), "null"),
                            .phase = Mend::Phase::rows}});
}

}  // namespace

void find_far_values(const ColumnProfile& column, Findings& found) {
  constexpr uint64_t least_values_for_outliers = 10;
  if (column.type == ColumnType::text || column.highs.entries().size() < 2) return;
  const uint64_t few = most_outlying_rows(column.values);
  Ends ends{End{column.lows.entries(), -1}, End{column.highs.entries(), 1}};
  take_placeholders(column.type, few, ends);
  report_placeholders(column, ends, found);
  // Numbers that only name things have no distance.
  const bool are_labels = column.type == ColumnType::number && !column.formats.has_fractions &&
                          is_named_as_label(column.name);
  if (column.values >= least_values_for_outliers && !are_labels)
    report_outliers(column, few, ends, found);
}

}  // namespace mrclean
