#include "cmd/profile/findings.h"

#include <fmt/format.h>

#include <map>

#include "cmd/profile/page.h"
#include "core/data/names.h"
#include "core/expr/quoting.h"

namespace mrclean {
namespace {

std::string_view options_against(Reason reason) {
  switch (reason) {
    case Reason::field_count: return "--delimiter, --skip, --pad or --columns";
    case Reason::bad_quote: return "--no-quotes or --backslash";
    case Reason::bad_encoding: return "--encoding";
    case Reason::bad_layout: return "--columns";
    case Reason::no_match: return "--pattern";
    case Reason::bad_json: return "--from";
    default: return "";
  }
}

void find_rejections(const Tally& total, Findings& found) {
  for (size_t i = 0; i < reason_count; ++i) {
    const auto reason = static_cast<Reason>(i);
    const uint64_t count = total.count(reason);
    if (count == 0 || !is_rejection(reason)) continue;
    const std::string_view options = options_against(reason);
    found.push_back(
        {std::string(name_of(reason)),
         nullptr,
         {count, {{}, total[reason].first.value_or(Origin())}, total[reason].sample},
         fmt::format("{} rejected as {}", counted(count, "row was", "rows were"), name_of(reason)),
         (options.empty() ? "" : fmt::format("If the input is misread, give {}. ", options)) +
             "--rejects FILE lists them all."});
  }
}

// Where no column tells the rows apart, equal ones may be separate events.
void find_duplicates(const Profile& profile, Findings& found) {
  if (profile.duplicates.count == 0) return;
  const auto rows = static_cast<double>(profile.rows);
  double combinations = 1;
  for (const ColumnProfile& column : profile.columns)
    combinations *= static_cast<double>(column.distinct + (column[Trait::null].count > 0));
  const double by_chance = rows * rows / 2 / combinations;
  const bool are_chance =
      profile.rows >= 50 && 3 * by_chance > static_cast<double>(profile.duplicates.count);
  found.push_back(
      {"duplicates",
       nullptr,
       profile.duplicates,
       counted(profile.duplicates.count, "row repeats", "rows repeat") + " an earlier one",
       are_chance ? "With so few different values, that may be chance. If it is not, drop them:"
                  : "Drop them:",
       {"dedupe *", !are_chance, Finding::Phase::duplicates}});
}

}  // namespace

std::string setting(const ColumnProfile& column, std::string_view expression) {
  const std::string name = expr::quoted_name(column.name);
  return fmt::format("set {}={}", name, fmt::format(fmt::runtime(expression), name));
}

std::string setting_by(const ColumnProfile& column, std::string_view function,
                       std::span<const std::string> arguments) {
  return fmt::format("set {0}={1}({0}, {2})", expr::quoted_name(column.name), function,
                     join(arguments, ", "));
}

Findings find_faults(const FindingContext& context, const Tally& total) {
  const Profile& profile = context.profile;
  Findings found;
  find_rejections(total, found);
  if (const Cases& late = profile.late_keys; late.count > 0) {
    found.push_back({"late-keys", nullptr, late,
                     counted(late.count, "row has", "rows have") + " keys that the first rows lack",
                     "To see those too, list the keys in --columns."});
  }
  find_duplicates(profile, found);
  std::map<std::string, size_t> uses;
  for (const ColumnProfile& column : profile.columns) ++uses[loose_name(column.name)];
  for (const ColumnProfile& column : profile.columns) {
    const size_t first = found.size();
    find_units(column, context, found);
    find_shapes(column, found);
    find_spellings(column, context, found);
    find_far_values(column, found);
    find_variants(column, found);
    find_repeated_key(column, profile, found);
    // No recipe could tell the column from its namesake.
    const bool has_name = !is_blank(column.name) && uses[loose_name(column.name)] == 1;
    for (Finding& finding : std::span(found).subspan(first)) {
      if (has_name || finding.mend.phase == Finding::Phase::reading || finding.mend.line.empty())
        continue;
      finding.mend = {};
      finding.advice =
          "To mend it, first give the column a name of its own with --header --columns.";
    }
  }
  return found;
}

}  // namespace mrclean
