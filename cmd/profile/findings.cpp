#include "cmd/profile/findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "cmd/profile/page.h"
#include "core/profile/spelling.h"

namespace mrclean {
namespace {

std::string_view options_against(Reason reason) {
  switch (reason) {
    case Reason::field_count: return "--delimiter, --skip or --columns";
    case Reason::bad_quote: return "--no-quotes";
    case Reason::bad_encoding: return "--encoding";
    case Reason::bad_layout: return "--columns";
    case Reason::no_match: return "--pattern";
    default: return "--from";
  }
}

void find_rejections(const Tally& total, std::vector<Finding>& found) {
  for (size_t i = 0; i < reason_count; ++i) {
    const auto reason = static_cast<Reason>(i);
    const uint64_t count = total.count(reason);
    if (count == 0 || !is_rejection(reason)) continue;
    found.push_back(
        {std::string(name_of(reason)), nullptr, total[reason],
         fmt::format("{} rejected as {}", counted(count, "row was", "rows were"), name_of(reason)),
         fmt::format("If the input is misread, give {}. --rejects FILE lists them all.",
                     options_against(reason))});
  }
}

bool is_named_like_a_value(const ColumnProfile& column, char point) {
  const Bytes name(trim(column.name));
  Decimal number;
  CivilTime time;
  return column.type == ColumnType::number
             ? parse_decimal(name.view(), point, number) == NumberStatus::ok
             : parse_time(name.view(), {}, time);
}

void find_missing_header(const Profile& profile, char point, std::vector<Finding>& found) {
  size_t typed = 0;
  size_t like_values = 0;
  for (const ColumnProfile& column : profile.columns) {
    if (column.type == ColumnType::text) continue;
    ++typed;
    like_values += is_named_like_a_value(column, point) ? 1 : 0;
  }
  if (like_values * 2 <= typed) return;
  found.push_back({"no-header",
                   nullptr,
                   {},
                   "the names of the columns look like data",
                   "If there is no header, give --no-header or --columns."});
}

// The advice is meant to be pasted into a shell, so only harmless marks go into it.
std::string advice_on_strays(const ColumnProfile& column) {
  const std::string& word = column.strays.sample;
  const auto is_harmless = [](char c) {
    return is_letter(c) || std::string_view("-?.#/*_").find(c) != std::string_view::npos;
  };
  const auto common = std::ranges::find(column.commonest, word, &ColumnProfile::Common::value);
  const bool is_usual = common != column.commonest.end() && common->count > 1 &&
                        common->count * 2 > column.strays.count;
  return is_usual && std::ranges::all_of(word, is_harmless)
             ? fmt::format("If that means no value, give --null='{}'.", word)
             : "";
}

std::string advice_on_day_first(const Occurrence& date) {
  return fmt::format(R"(Read them in run as time(x, "{}").)", day_first_pattern(trim(date.sample)));
}

void find_in_column(const ColumnProfile& column, char point, std::vector<Finding>& found) {
  const auto add = [&](std::string kind, const Occurrence& where, std::string_view one,
                       std::string_view many, std::string advice) {
    if (where.count == 0) return;
    found.push_back(
        {std::move(kind), &column, where, counted(where.count, one, many), std::move(advice)});
  };
  const bool is_number = column.type == ColumnType::number;
  // 1,234 is taken for a decimal only beside such as 1,5.
  const Occurrence pointed = column[Trait::other_point].count > 0
                                 ? column.any_of({Trait::other_point, Trait::grouped})
                                 : Occurrence();
  const Occurrence& commas = pointed.count > 0 ? pointed : column[Trait::grouped];
  const Occurrence& day_first = column[Trait::day_first];
  const Occurrence& either = column[Trait::either_first];
  add("misfits", column.strays, fmt::format("value is not a {}", name_of(column.type)),
      fmt::format("values are not {}s", name_of(column.type)), advice_on_strays(column));

  if (is_number && pointed.count == 0) {
    add("grouped-digits", commas, "number has a comma", "numbers have commas",
        R"(If they part thousands, read them in run as replace(x, ",", ""). )"
        "If they are decimal points, give --decimal-comma.");
  } else if (is_number && point == '.') {
    add("decimal-comma", commas, "number has a decimal comma", "numbers have a decimal comma",
        "If that is what it is, give --decimal-comma.");
  } else if (is_number) {
    add("decimal-point", commas, "number has a decimal point", "numbers have a decimal point",
        "Leave out --decimal-comma.");
  } else if (column.type == ColumnType::time && day_first.count > 0) {
    const uint64_t others = column[Trait::month_first].count;
    add("day-first", day_first, "date fits only day-first", "dates fit only day-first",
        others > 0 ? fmt::format("The orders are mixed: {} only month-first.",
                                 counted(others, "fits", "fit"))
                   : advice_on_day_first(day_first));
  } else if (column.type == ColumnType::time && either.count > 0 &&
             column[Trait::month_first].count == 0) {
    add("either-first", either, "date fits both day-first and month-first",
        "dates fit both day-first and month-first",
        column.is_day_first ? "Other columns are day-first. " + advice_on_day_first(either)
                            : "Month-first was assumed.");
  }
  add("spaces", column[Trait::spaced], "value has spaces around it",
      "values have spaces around them", "Give --trim.");
}

}  // namespace

std::vector<Finding> find_faults(const Profile& profile, const Tally& total, char decimal_point) {
  std::vector<Finding> found;
  find_rejections(total, found);
  find_missing_header(profile, decimal_point, found);
  if (const Occurrence& late = profile.late_keys; late.count > 0) {
    found.push_back({"late-keys", nullptr, late,
                     counted(late.count, "row has", "rows have") + " keys that the first rows lack",
                     "To see those too, list the keys in --columns."});
  }
  for (const ColumnProfile& column : profile.columns) find_in_column(column, decimal_point, found);
  return found;
}

}  // namespace mrclean
