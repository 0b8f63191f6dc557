#include "cmd/profile/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>

#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "core/data/advice.h"
#include "core/data/names.h"

namespace mrclean {
namespace {

void find_rejections(const Tally& total, Findings& found) {
  for (size_t i = 0; i < reason_count; ++i) {
    const auto reason = static_cast<Reason>(i);
    const uint64_t count = total.count(reason);
    if (count == 0 || !is_rejection(reason)) continue;
    std::string advice = "--rejects FILE lists them all.";
    if (const std::string_view options = advice_for(reason).options; !options.empty())
      advice = fmt::format("If the input is misread, give {}. {}", options, advice);
    const RowPlace first{.origin = total[reason].first.value_or(Origin())};
    found.push_back({.kind = std::string(name_of(reason)),
                     .column = nullptr,
                     .where = {count, first, total[reason].sample},
                     .what = fmt::format("{} rejected as {}",
                                         counted(count, "row was", "rows were"), name_of(reason)),
                     .advice = advice});
  }
}

void find_late_keys(const LateKeys& late, Findings& found) {
  if (late.rows.count == 0) return;
  std::vector<std::string> names;
  for (const CasesByKind* keys : {&late.top_level, &late.nested}) {
    for (const auto& [name, cases] : keys->all()) names.push_back(name);
  }
  const bool can_list = !late.top_level.are_too_many() && !late.nested.are_too_many();
  const std::string which =
      can_list ? "({})" : fmt::format("(over {})", with_commas(LateKeys::most_names));
  found.push_back(
      {.kind = "late-keys",
       .column = nullptr,
       .where = late.rows,
       .what = counted(late.rows.count, "row has", "rows have") + " keys that were not profiled " +
               which,
       .advice =
           "Only the keys of the first rows are profiled. To see these too, list all the keys "
           "in --columns.",
       .example = can_list ? join(names, ", ") : ""});
}

bool is_empty(const ColumnProfile& column) {
  return column.values == column[Trait::spaced_null].count;
}

Finding emptiness_of(const ColumnProfile& column, const Profile& profile) {
  Finding finding{.kind = "empty",
                  .column = &column,
                  .where = column.formats.any_of({Trait::null, Trait::spaced_null}),
                  .what = "no row has a value",
                  .has_case = false};
  if (std::ranges::all_of(profile.columns, is_empty)) return finding;
  finding.advice = "To leave the column out:";
  finding.mend = {.line = "drop " + reference_to(column), .phase = Mend::Phase::columns};
  return finding;
}

// The finders run in this order so that each cause is found before what it would explain.
Findings findings_of(const ColumnProfile& column, const FindingContext& context) {
  Findings found;
  if (is_empty(column) && context.profile.rows > 1)
    found.push_back(emptiness_of(column, context.profile));
  find_mojibake(column, found);
  find_units(column, context, found);
  find_affix(column, found);
  find_serial_dates(column, found);
  find_synonyms(column, found);
  find_shapes(column, found);
  find_misfits(column, found);
  find_marks(column, found);
  find_times(column, context, found);
  find_spaces(column, context, found);
  find_placeholder_words(column, found);
  find_na_among_codes(column, context, found);
  find_far_values(column, found);
  find_variants(column, found);
  find_repeated_key(column, context.profile, found);
  return found;
}

// Takes away the lines that name the column. It is for a column that has no name of its own.
void withdraw_mends(Findings& found) {
  for (Finding& finding : found) {
    if (finding.mend.phase == Mend::Phase::reading || finding.mend.line.empty()) continue;
    finding.mend = {};
    finding.advice = "To mend it, first give the column a name of its own with --header --columns.";
  }
}

}  // namespace

uint64_t count_of(std::string_view kind, const Findings& found) {
  uint64_t count = 0;
  for (const Finding& finding : found) count += finding.kind == kind ? finding.where.count : 0;
  return count;
}

Findings find_faults(const FindingContext& context, const Tally& total,
                     const ForEachColumn& for_each_column) {
  const Profile& profile = context.profile;
  Findings found;
  find_rejections(total, found);
  find_late_keys(profile.late_keys, found);
  find_duplicates(profile, found);

  std::map<std::string, size_t> uses_by_name;
  for (const ColumnProfile& column : profile.columns) ++uses_by_name[loose_name(column.name)];
  std::vector<Findings> by_column(profile.columns.size());
  for_each_column([&](size_t index) {
    const ColumnProfile& column = profile.columns[index];
    by_column[index] = findings_of(column, context);
    if (is_blank(column.name) || uses_by_name.at(loose_name(column.name)) > 1)
      withdraw_mends(by_column[index]);
  });
  for (Findings& own : by_column) std::ranges::move(own, std::back_inserter(found));
  return found;
}

}  // namespace mrclean
