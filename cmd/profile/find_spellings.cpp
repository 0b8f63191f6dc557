#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cmd/profile/findings.h"
#include "cmd/profile/page.h"
#include "core/profile/spelling.h"

namespace mrclean {

// Findings on how a column's numbers, times and spaces are written.

namespace {

using Phase = Finding::Phase;

bool any_column(const Profile& profile, const std::function<bool(const ColumnProfile&)>& test) {
  return std::ranges::any_of(profile.columns, test);
}

void find_marks(const ColumnProfile& column, const FindingContext& context, Findings& found) {
  const Cases& other = column[Trait::other_mark];
  const Cases& either = column[Trait::either_mark];
  if (other.count == 0) {
    if (either.count == 0 || column[Trait::own_mark].count > 0) return;
    found.push_back({"grouped-digits",
                     &column,
                     either,
                     counted(either.count, "number has a comma", "numbers have commas"),
                     "If they are decimal marks, give --decimal-comma. If they part thousands:",
                     {"decimal-point", false, Phase::reading}});
    return;
  }
  const bool has_commas = context.dialect.decimal_mark == '.';
  const std::string mark = has_commas ? "decimal comma" : "decimal point";
  const bool is_alone = !any_column(context.profile, [](const ColumnProfile& each) {
    return each.type == ColumnType::number && each[Trait::own_mark].count > 0;
  });
  const bool is_safe = is_alone && !context.follows_recipe && other.count > 1;
  const Cases all = column[Trait::own_mark].count == 0 ? other + either : other;
  found.push_back(
      {has_commas ? "decimal-comma" : "decimal-point",
       &column,
       all,
       counted(all.count, "number has a ", "numbers have a ") + mark,
       fmt::format("If that is what it is, give --decimal-{}.", has_commas ? "comma" : "point"),
       {has_commas ? "decimal-comma" : "decimal-point", is_safe, Phase::reading}});
}

// As ISO 8601, in the way that most of the column's such times already are.
Finding::Mend rewriting_of_times(const ColumnProfile& column, const FindingContext& context,
                                 bool knows_order) {
  using Clock = TimeStyle::Clock;
  std::array<Cases, 4> by_clock;
  bool has_dashes = false;
  for (size_t i = 0; i < column.looks.time_styles.size(); ++i) {
    by_clock[static_cast<size_t>(TimeStyle::at(i).clock)] += column.looks.time_styles[i];
    has_dashes |=
        TimeStyle::at(i).date == TimeStyle::Date::dashes && column.looks.time_styles[i].count > 0;
  }
  const bool swaps = column.is_day_first != context.dialect.is_day_first;
  std::string text = "{0}";
  if (swaps || has_dashes)
    text = fmt::format(R"(regex_replace({{0}}, "^\s*(\d\d?)[-/](\d\d?)[-/]", "{}"))",
                       swaps ? R"(\2/\1/)" : R"(\1/\2/)");
  const Cases& with_t = by_clock[static_cast<size_t>(Clock::after_t)];
  const bool has_t = with_t.count > by_clock[static_cast<size_t>(Clock::after_space)].count;
  std::string written = fmt::format("time({})", text);
  if (by_clock[0].count == column.looks.times().count) {
    written = fmt::format(R"(format_time({}, "%F"))", text);
  } else if (!column.looks.has_seconds) {
    written = fmt::format(R"(format_time({}, "%F{}%R"))", text, has_t ? 'T' : ' ');
  } else if (has_t) {
    written = fmt::format(R"(replace({}, " ", "T"))", written);
    if (with_t.sample.ends_with('Z'))
      written = fmt::format(R"(replace({}, "+00:00", "Z"))", written);
  }
  const bool may_fail =
      column.looks.times().count < column.values || column[Trait::null].count > 0 || !knows_order;
  return {setting(column, may_fail ? fmt::format("coalesce(try({}), {{0}})", written) : written),
          knows_order};
}

void find_times(const ColumnProfile& column, const FindingContext& context, Findings& found) {
  const Cases& days = column[Trait::day_first];
  const Cases& months = column[Trait::month_first];
  const Cases& either = column[Trait::either_first];
  const bool is_told = context.dialect.is_day_first;
  const bool shows_order = days.count + months.count > 0;
  const bool knows_order = either.count == 0 ? days.count == 0 || months.count == 0
                           : shows_order     ? (days.count == 0) != (months.count == 0)
                                             : is_told;
  const Finding::Mend mend = rewriting_of_times(column, context, knows_order);
  if (days.count > 0 && (!is_told || months.count > 0)) {
    found.push_back(
        {"day-first", &column, days,
         counted(days.count, "date fits", "dates fit") + " only day-first",
         months.count > 0
             ? fmt::format("The orders are mixed: {} only month-first. To take the commoner:",
                           counted(months.count, "fits", "fit"))
             : "Give --day-first, or rewrite them:",
         mend});
  } else if (either.count > 0 && !shows_order && !is_told) {
    found.push_back(
        {"either-first", &column, either,
         counted(either.count, "date fits", "dates fit") + " both day-first and month-first",
         column.is_day_first ? "Other columns are day-first. If this one is too:"
                             : "If the day is first, give --day-first. If the month is:",
         mend});
  }
  const auto& styles = column.looks.time_styles;
  const auto usual = std::ranges::max_element(styles, {}, &Cases::count);
  Cases others;
  for (const Cases& style : styles) others += &style == &*usual ? Cases() : style;
  if (others.count == 0) return;
  found.push_back(
      {"mixed-times", &column, others,
       fmt::format("{} not written like {}", counted(others.count, "time is", "times are"),
                   sample_text(usual->sample)),
       "Write them all as ISO 8601:", mend});
}

void find_spaces(const ColumnProfile& column, const FindingContext& context, Findings& found) {
  // Trimming as it reads leaves JSON's types alone.
  const Finding::Mend trimming =
      column.is_nested || context.follows_recipe
          ? Finding::Mend{setting(column, "if(trim({0}) == {0}, {0}, trim({0}))"), true,
                          Phase::spaces}
          : Finding::Mend{"trim", true, Phase::reading};
  if (const Cases& spaced = column[Trait::spaced]; spaced.count > 0)
    found.push_back(
        {"spaces", &column, spaced,
         counted(spaced.count, "value has spaces around it", "values have spaces around them"),
         "Give --trim.", trimming});
  const Cases& invisible = column[Trait::invisible];
  const Cases& around = column[Trait::oddly_spaced];
  const std::string what =
      counted(invisible.count, "value has", "values have") + " invisible characters";
  if (around.count > 0 && around.count >= invisible.count) {
    found.push_back({invisible.count > 0 ? "invisible" : "spaces", &column,
                     invisible.count > 0 ? invisible : around,
                     invisible.count > 0
                         ? what
                         : counted(around.count, "value begins or ends", "values begin or end") +
                               " with a line break",
                     "Give --trim.", trimming});
  } else if (invisible.count > 0) {
    const bool is_damaged = invisible.sample.find("\uFFFD") != std::string::npos;
    found.push_back(
        {"invisible",
         &column,
         invisible,
         what,
         is_damaged ? "U+FFFD stands where an earlier program lost a character. The others go with:"
                    : "Take them out, and make full-width letters plain:",
         {setting(column, "trim(normalize({0}))"), false, Phase::spaces}});
  }
}

}  // namespace

void find_spellings(const ColumnProfile& column, const FindingContext& context, Findings& found) {
  const bool are_explained = !found.empty() && found.back().column == &column &&
                             found.back().where.count >= column.strays.count;
  if (const Cases& strays = column.strays; strays.count > 0 && !are_explained) {
    const bool is_number = column.type == ColumnType::number;
    found.push_back({"misfits",
                     &column,
                     strays,
                     counted(strays.count, fmt::format("value is not a {}", name_of(column.type)),
                             fmt::format("values are not {}s", name_of(column.type))),
                     "To clear them:",
                     {setting(column, is_number ? "if(is_null(try(num({0}))), null, {0})"
                                                : "if(is_null(try(time({0}))), null, {0})"),
                      false, Phase::rows}});
  }
  if (column.type == ColumnType::number) find_marks(column, context, found);
  if (column.type == ColumnType::time) find_times(column, context, found);
  find_spaces(column, context, found);
}

}  // namespace mrclean
