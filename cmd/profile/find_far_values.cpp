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

namespace mrclean {

// Numbers and times that lie far from the rest: placeholders and outliers.

namespace {

using Entry = Extremes::Entry;
using Tail = std::span<const Entry>;  // the outermost first

constexpr double day = 86400;

// One end of a column's values, turned so that its far values are the greatest.
struct End {
  Tail tail;
  double sign;
  std::vector<const Entry*> placeholders{};
};

// The value that only a few lie beyond, as the other end would see it.
double inner_value(Tail tail, uint64_t few) {
  uint64_t count = 0;
  for (const Entry& entry : tail) {
    count += entry.count;
    if (count > few) return -entry.value;
  }
  return -tail.back().value;
}

// Such as 99, 9999 and 999.9.
bool is_nines(double size) {
  const std::string digits = fmt::format("{}", size);
  return size >= 9 && digits.find_first_not_of("9.") == digits.npos;
}

// Below counts that begin at 0, -1 must be far commoner than its neighbours. `tail` is the low one.
bool is_minus_one_apart(Tail tail) {
  constexpr size_t many_values = 10;
  constexpr uint64_t heap_ratio = 5;
  constexpr size_t few_values = 3;  // as -1 and 1 are for two classes
  const double next = -tail[1].value;
  if (next == 0)
    return tail.size() > many_values &&
           tail[0].count > heap_ratio * std::max(tail[1].count, tail[2].count);
  return next > 1 || (next > 0 && tail.size() > few_values);
}

bool stands_for_no_number(Tail tail, double sign, double span) {
  constexpr size_t several_values = 5;
  constexpr size_t many_values = 10;
  constexpr double far_ratio = 4;
  const double value = sign * tail[0].value;
  const double next = sign * tail[1].value;
  const double gap = tail[0].value - tail[1].value;
  if (value == -1) return sign < 0 && is_minus_one_apart(tail);
  if (!is_nines(std::abs(value))) return false;
  if (value < 0) return sign < 0 && (next >= 0 || (value <= -99 && gap >= span / 2));

  // Among a few values, 99 is likelier a price.
  if (sign < 0 || value < (tail.size() > several_values ? 99 : 999)) return false;
  return value >= far_ratio * std::abs(next) ||
         (value >= 999 && gap >= span && tail.size() > many_values);
}

// Where calendars and programs begin or end.
bool stands_for_no_time(Tail tail, double sign, double span) {
  constexpr auto years = std::to_array<uint16_t>({1, 1753, 1900, 1970});
  const double seconds = sign * tail[0].value;
  const auto is_near = [&](uint16_t year) {
    return std::abs(static_cast<double>(CivilTime{year}.unix_seconds()) - seconds) <= 2 * day;
  };
  const bool is_last = seconds >= static_cast<double>(CivilTime{9999}.unix_seconds());
  return (is_last || std::ranges::any_of(years, is_near)) &&
         tail[0].value - tail[1].value > std::max(span / 2, 2 * 365 * day);
}

// Whether the gap below the tail's first entry is more than the rest of the tail can explain. A
// heavy tail, as of amounts, has wide gaps: on a logarithmic scale the i-th is about 1/i of their
// common measure. That measure is taken from the `compared` next values.
bool begins_with_gap(Tail tail, double origin, double compared) {
  constexpr double least_ratio = 1.5;
  constexpr double few_ranks = 10;
  constexpr double ample_ranks = 20;
  constexpr double measures_if_ample = 7;
  constexpr double measures_otherwise = 9;
  const auto distance = [&](size_t at) { return tail[at].value - origin; };
  if (distance(1) <= 0 || distance(0) < least_ratio * distance(1)) return false;

  double sum = 0;
  double rank = 0;
  for (size_t at = 1; at + 1 < tail.size() && rank < compared && distance(at + 1) > 0; ++at) {
    rank += static_cast<double>(tail[at].count);
    sum += rank * std::log(distance(at) / distance(at + 1));
  }
  const double gap = std::log(distance(0) / distance(1));
  if (rank == 0 || (rank < few_ranks && gap <= 1)) return false;
  return gap > (rank < ample_ranks ? measures_otherwise : measures_if_ample) * sum / rank;
}

// How many entries lie beyond the innermost such gap that only a few values lie beyond.
size_t count_outliers(Tail tail, double origin, uint64_t few, uint64_t values) {
  constexpr size_t least_rest = 5;
  const double compared = std::clamp(static_cast<double>(values) / 5, 4.0, 30.0);
  size_t found = 0;
  uint64_t beyond = 0;
  for (size_t i = 0; i + least_rest < tail.size(); ++i) {
    beyond += tail[i].count;
    if (beyond > few) break;
    if (begins_with_gap(tail.subspan(i), origin, compared)) found = i + 1;
  }
  return found;
}

std::string constant_for(double value, ColumnType type) {
  if (type == ColumnType::number) return fmt::format("{}", value);
  CivilTime time;
  time.set_clock_seconds(static_cast<int64_t>(value));
  std::array<char, longest_time> text;
  return expr::quoted_text({text.data(), write_time(text.data(), time)});
}

using Ends = std::array<End, 2>;  // the low one first

// Moves the outermost values that stand for none out of the tails.
void take_placeholders(ColumnType type, uint64_t few, Ends& ends) {
  const auto stands_for_none =
      type == ColumnType::number ? stands_for_no_number : stands_for_no_time;
  // The low end is judged again once the high end's placeholders no longer stretch the span.
  for (const size_t side : {0, 1, 0}) {
    End& end = ends[side];
    const Tail other = ends[1 - side].tail;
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
  found.push_back({"placeholder",
                   &column,
                   all,
                   counted(all.count, "value lies", "values lie") +
                       " far from the rest, and may stand for none",
                   "If so, clear them:",
                   {setting_where(column, is_one_of_placeholders(column, ends), "null"), false,
                    Mend::Phase::rows}});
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

// A long tail at one end makes room for a short one at the other. A zero there is suspect even so.
bool is_wide_gap(double outlier, double usual, double span) {
  constexpr double least_share_of_span = 0.4;
  return outlier == 0 || outlier - usual > least_share_of_span * span;
}

void report_outliers(const ColumnProfile& column, uint64_t few, const Ends& ends, Findings& found) {
  std::array<Tail, 2> tails;
  std::array<size_t, 2> counts{};
  for (const size_t side : {0, 1}) {
    // A short list reaches the other end's placeholders.
    Tail& tail = tails[side];
    tail = ends[side].tail;
    while (tail.size() > 1 && -tail.back().value > ends[1 - side].tail.front().value)
      tail = tail.first(tail.size() - 1);
    counts[side] = count_outliers(tail, inner_value(ends[1 - side].tail, few), few, column.values);
  }
  const double span = tails[0][counts[0]].value + tails[1][counts[1]].value;

  Cases outliers;
  std::vector<std::string> conditions;
  std::array<std::string, 2> usual;
  for (const size_t side : {0, 1}) {
    const Tail tail = tails[side];
    size_t count = counts[side];
    if (count > 0 && !is_wide_gap(tail[count - 1].value, tail[count].value, span)) count = 0;
    usual[side] = visible(trim(tail[count].cases().sample));
    if (count == 0) continue;
    for (const Entry& entry : tail.first(count)) outliers += entry.cases();
    conditions.push_back(is_beyond(column, ends[side], tail[count - 1].value, tail[count].value));
  }
  if (outliers.count == 0) return;
  found.push_back(
      {"outliers",
       &column,
       outliers,
       fmt::format("{} far from the rest, which are {} to {}",
                   counted(outliers.count, "value lies", "values lie"), usual[0], usual[1]),
       "If they are wrong, clear them:",
       {setting_where(column, join(conditions, " or "), "null"), false, Mend::Phase::rows}});
}

}  // namespace

void find_far_values(const ColumnProfile& column, Findings& found) {
  constexpr uint64_t least_for_outliers = 10;
  if (column.type == ColumnType::text || column.highs.entries().size() < 2) return;
  const uint64_t few = std::max<uint64_t>(column.values / 50, column.values >= 30 ? 3 : 1);
  Ends ends{End{column.lows.entries(), -1}, End{column.highs.entries(), 1}};
  take_placeholders(column.type, few, ends);
  report_placeholders(column, ends, found);
  // Numbers that only name things have no distance.
  const bool are_labels =
      column.type == ColumnType::number && !column.has_fractions && is_named_as_label(column.name);
  if (column.values >= least_for_outliers && !are_labels) report_outliers(column, few, ends, found);
}

}  // namespace mrclean
