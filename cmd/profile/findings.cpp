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
    const std::string_view options = advice_for(reason).options;
    found.push_back(
        {std::string(name_of(reason)),
         nullptr,
         {count, {{}, total[reason].first.value_or(Origin())}, total[reason].sample},
         fmt::format("{} rejected as {}", counted(count, "row was", "rows were"), name_of(reason)),
         (options.empty() ? "" : fmt::format("If the input is misread, give {}. ", options)) +
             "--rejects FILE lists them all."});
  }
}

bool is_empty(const ColumnProfile& column) {
  return column.values == column[Trait::spaced_null].count;
}

Finding emptiness_of(const ColumnProfile& column, const Profile& profile) {
  Finding finding{"empty", &column, column.looks.any_of({Trait::null, Trait::spaced_null}),
                  "no row has a value"};
  finding.has_case = false;
  if (std::ranges::all_of(profile.columns, is_empty)) return finding;
  finding.advice = "To leave the column out:";
  finding.mend = {"drop " + reference_to(column), false, Mend::Phase::columns};
  return finding;
}

// A cause comes before what it would explain.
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
  find_far_values(column, found);
  find_variants(column, found);
  find_repeated_key(column, context.profile, found);
  return found;
}

// For a column that no recipe could tell from its namesake.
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
    Findings own = findings_of(column, context);
    if (is_blank(column.name) || uses[loose_name(column.name)] > 1) withdraw_mends(own);
    std::ranges::move(own, std::back_inserter(found));
  }
  return found;
}

}  // namespace mrclean
