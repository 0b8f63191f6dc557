#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "cmd/profile/findings.h"
#include "cmd/profile/page.h"
#include "core/data/names.h"
#include "core/expr/quoting.h"
#include "core/profile/spelling.h"

namespace mrclean {

// Placeholders and outliers.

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
  const auto inner =
      std::ranges::find_if(tail, [&](const Entry& entry) { return (count += entry.count) > few; });
  return -(inner == tail.end() ? tail.back() : *inner).value;
}

// Such as 99, 9999 and 999.9.
bool is_nines(double size) {
  const std::string digits = fmt::format("{}", size);
  return size >= 9 && digits.find_first_not_of("9.") == digits.npos;
}

bool stands_for_no_number(Tail tail, double sign, double span) {
  const double value = sign * tail[0].value;
  const double next = sign * tail[1].value;
  const double gap = tail[0].value - tail[1].value;
  if (value == -1) {
    const bool is_heaped =
        next == 0 && tail.size() > 10 && tail[0].count > 5 * std::max(tail[1].count, tail[2].count);
    return sign < 0 && (is_heaped || (next > 0 && (tail.size() > 3 || next > 1)));
  }
  if (!is_nines(std::abs(value))) return false;
  if (value < 0) return sign < 0 && (next >= 0 || (value <= -99 && gap >= span / 2));
  return sign > 0 && value >= (tail.size() > 5 ? 99 : 999) &&
         (value >= 4 * std::abs(next) || (value >= 999 && gap >= span && tail.size() > 10));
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

// How many entries lie beyond a gap that the tail below it cannot explain. A heavy tail, as of
// amounts, has wide gaps: on a logarithmic scale the i-th is about 1/i of their common measure.
size_t count_outliers(Tail tail, double origin, uint64_t few, uint64_t values) {
  constexpr size_t least_rest = 5;
  const double compared = std::clamp(static_cast<double>(values) / 5, 4.0, 30.0);
  const auto distance = [&](size_t at) { return tail[at].value - origin; };
  size_t found = 0;
  uint64_t beyond = 0;
  for (size_t i = 0; i + least_rest < tail.size() && (beyond += tail[i].count) <= few; ++i) {
    if (distance(i + 1) <= 0 || distance(i) < 1.5 * distance(i + 1)) continue;
    double measure = 0;
    double rank = 0;
    for (size_t at = i + 1; at + 1 < tail.size() && rank < compared && distance(at + 1) > 0; ++at) {
      rank += static_cast<double>(tail[at].count);
      measure += rank * std::log(distance(at) / distance(at + 1));
    }
    const double gap = std::log(distance(i) / distance(i + 1));
    if (rank > 0 && gap > (rank < 20 ? 9 : 7) * measure / rank && (rank >= 10 || gap > 1))
      found = i + 1;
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

std::string reading_of(const ColumnProfile& column) {
  return column.type == ColumnType::time ? "try(time({0}))" : "try(num({0}))";
}

void find_words(const ColumnProfile& column, Findings& found) {
  const bool is_text = column.type == ColumnType::text;
  const bool has_signs = std::ranges::count(column.vocabulary, "+", &Cases::sample) > 0;
  const uint64_t amounts =
      std::reduce(column.looks.amount_fits.begin(), column.looks.amount_fits.end());
  Cases all;
  std::vector<std::string> pairs;
  const auto add = [&](const std::string& word, const Cases& cases) {
    all += cases;
    pairs.insert(pairs.end(), {expr::quoted_text(word), "null"});
  };
  for (const auto& [word, cases] : column.looks.placeholders.all()) {
    // Nat is also a name.
    const bool may_be_value = is_placeholder_only_among_values(word) ||
                              (word == "-" && has_signs) ||
                              (loose_name(word) == "nat" && word != "NaT");
    if (!is_text || !may_be_value || amounts * 2 > column.values) add(word, cases);
  }
  const Tail lows = column.lows.entries();
  if (is_text && !lows.empty() && lows[0].value == 1 && (lows.size() == 1 || lows[1].value < 0))
    add(std::string(trim(lows[0].cases().sample)), lows[0].cases());
  if (all.count == 0) return;
  found.push_back({"placeholder",
                   &column,
                   all,
                   counted(all.count, "value stands", "values stand") + " for none",
                   "Clear them:",
                   {setting_by(column, "recode", pairs), true, Finding::Phase::placeholders}});
}

void report_placeholders(const ColumnProfile& column, std::span<const End> ends, Findings& found) {
  Cases all;
  std::vector<std::string> constants;
  for (const End& end : ends) {
    for (const Entry* entry : end.placeholders) {
      all += entry->cases();
      constants.push_back(constant_for(end.sign * entry->value, column.type));
    }
  }
  if (all.count == 0) return;
  // Times are cleared once they are spelled so that they can be read.
  found.push_back(
      {"placeholder",
       &column,
       all,
       counted(all.count, "value stands", "values stand") + " for none, far from the rest",
       "Clear them:",
       {setting(column, fmt::format("if({} in ({}), null, {{0}})", reading_of(column),
                                    join(constants, ", "))),
        true, Finding::Phase::rows}});
}

}  // namespace

void find_far_values(const ColumnProfile& column, Findings& found) {
  find_words(column, found);
  if (column.type == ColumnType::text || column.highs.entries().size() < 2) return;
  const uint64_t few = std::max<uint64_t>(column.values / 50, column.values >= 30 ? 3 : 1);
  std::array<End, 2> ends{End{column.lows.entries(), -1}, End{column.highs.entries(), 1}};
  const auto stands_for_none =
      column.type == ColumnType::number ? stands_for_no_number : stands_for_no_time;
  for (const size_t side : {0, 1, 0}) {
    End& end = ends[side];
    const Tail other = ends[1 - side].tail;
    while (end.tail.size() > 1 &&
           stands_for_none(end.tail, end.sign, end.tail[1].value - inner_value(other, few))) {
      end.placeholders.push_back(end.tail.data());
      end.tail = end.tail.subspan(1);
    }
  }
  report_placeholders(column, ends, found);

  Cases outliers;
  std::vector<std::string> conditions;
  std::array<std::string, 2> usual;
  for (const size_t side : {0, 1}) {
    // A short list reaches the other end's placeholders.
    Tail tail = ends[side].tail;
    while (tail.size() > 1 && -tail.back().value > ends[1 - side].tail.front().value)
      tail = tail.first(tail.size() - 1);
    const size_t count =
        column.values < 10
            ? 0
            : count_outliers(tail, inner_value(ends[1 - side].tail, few), few, column.values);
    for (const Entry& entry : tail.first(count)) outliers += entry.cases();
    usual[side] = visible(trim(tail[count].cases().sample));
    if (count == 0) continue;
    const double gap = tail[count - 1].value - tail[count].value;
    const double unit = std::pow(10, std::floor(std::log10(gap / 2)));
    const double bound = unit < 1 ? tail[count].value + gap / 2
                                  : std::round((tail[count].value + gap / 2) / unit) * unit;
    conditions.push_back(fmt::format("{} {} {}", reading_of(column), side == 0 ? '<' : '>',
                                     constant_for(ends[side].sign * bound, column.type)));
  }
  if (outliers.count == 0) return;
  found.push_back(
      {"outliers",
       &column,
       outliers,
       fmt::format("{} far from the rest, which are {} to {}",
                   counted(outliers.count, "value lies", "values lie"), usual[0], usual[1]),
       "If they are wrong, clear them:",
       {setting(column, fmt::format("if({}, null, {{0}})", join(conditions, " or "))), false,
        Finding::Phase::rows}});
}

}  // namespace mrclean
