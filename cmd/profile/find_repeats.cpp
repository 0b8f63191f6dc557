#include <algorithm>
#include <cmath>

#include "cmd/profile/column_names.h"
#include "cmd/profile/findings.h"
#include "cmd/profile/keys.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "cmd/profile/shapes.h"
#include "core/data/names.h"

// Rows that repeat, and the repeats in a key.

namespace mrclean {
namespace {

// How many different rows the columns' values could make, without the column `left_out`.
double count_combinations(const Profile& profile, const ColumnProfile* left_out) {
  double combinations = 1;
  for (const ColumnProfile& column : profile.columns) {
    const bool has_null = column[Trait::null].count > 0;
    if (&column != left_out) combinations *= static_cast<double>(column.distinct + has_null);
  }
  return combinations;
}

// Whether the column would tell the rows apart, or nearly, once the equal ones were gone.
bool would_be_key(const ColumnProfile& column, const Profile& profile) {
  constexpr uint64_t least_percent_if_named = 95;
  constexpr uint64_t least_percent = 98;
  constexpr double ample_combinations = 10;
  const uint64_t duplicates = profile.duplicates.count;
  const uint64_t rows = profile.rows - duplicates;
  const uint64_t different = count_different(column);
  // The equal rows may be just those that lack a value here.
  if (column[Trait::null].count > 1 && column.values - different < duplicates) return false;
  if (is_named_as_key(column.name)) return reaches_percent(different, rows, least_percent_if_named);

  // Any column looks like a key if the others have little to add to it, or few rows are left.
  const double others = count_combinations(profile, &column);
  const bool is_telling = profile.columns.size() > 1 && duplicates <= rows &&
                          others >= std::min(ample_combinations, static_cast<double>(rows) / 2);
  return is_telling && reaches_percent(different, rows, least_percent);
}

// How many repeats there would be if the values were drawn at random from all of their kind.
double repeats_by_chance(const ColumnProfile& column) {
  constexpr double countless = 1e30;
  const auto values = static_cast<double>(column.values);
  double choices = column.histogram.high() - column.histogram.low() + 1;
  if (column.type == ColumnType::text) {
    // Letters are mostly a fixed prefix.
    const Shapes shapes = shapes_of(column);
    const bool is_token = shapes.empty() || commonest(shapes).first.empty();
    choices = is_token ? countless : std::pow(10, count_digits(commonest(shapes).first));
  }
  return values - choices * -std::expm1(-values / choices);
}

// Whether a column with so few repeats among its values was meant to have none.
bool looks_like_key(const ColumnProfile& column, bool is_first, double values, double repeats) {
  constexpr double no_chance = 0.01;
  constexpr double avoidance_if_first = 8;
  constexpr double avoidance = 12;
  const bool is_named = is_named_as_key(column.name);
  const double by_chance = repeats_by_chance(column);
  const bool is_unlike_chance = by_chance < repeats / 4 || by_chance > repeats * 2;
  if (is_first && is_named && (loose_name(column.name) == "id" || is_unlike_chance)) return true;
  if (is_named && column.repeats.sample.find('@') != std::string::npos) return true;

  const bool is_first_code = is_first && std::ranges::any_of(column.repeats.sample, is_digit);
  if (by_chance < no_chance) return is_named || (is_first_code && column.type == ColumnType::text);

  // Any other column that counts up is likelier a rank, with ties.
  const bool is_counter = is_named_as_counter(column.name) && column.type == ColumnType::number &&
                          column.histogram.high() - column.histogram.low() < 2 * values;
  const bool avoids_repeats = by_chance >= (is_first ? avoidance_if_first : avoidance) * repeats;
  return avoids_repeats && (is_named || is_first_code || is_counter);
}

}  // namespace

void find_duplicates(const Profile& profile, Findings& found) {
  const Cases& duplicates = profile.duplicates;
  if (duplicates.count == 0) return;
  const bool has_key = std::ranges::any_of(
      profile.columns, [&](const ColumnProfile& column) { return would_be_key(column, profile); });
  found.push_back(
      {"duplicates",
       nullptr,
       duplicates,
       counted(duplicates.count, "row repeats", "rows repeat") + " an earlier one",
       has_key ? "Drop them:"
               : "No column is a key, so equal rows may be different things. If not, drop them:",
       {"dedupe *", has_key, Mend::Phase::duplicates}});
}

void find_repeated_key(const ColumnProfile& column, const Profile& profile, Findings& found) {
  constexpr uint64_t least_key_percent = 99;
  const bool is_first = &column == profile.columns.data();
  const bool is_named = is_named_as_key(column.name);
  const uint64_t least_values = is_named ? 5 : 20;
  const uint64_t values_for_each_repeat = is_first && is_named ? 10 : 20;

  const uint64_t duplicates = profile.duplicates.count;
  const uint64_t repeats = column.repeats.count - std::min(column.repeats.count, duplicates);
  const uint64_t values = column.values - std::min(column.values, duplicates);
  if (repeats == 0 || repeats > std::max<uint64_t>(values / values_for_each_repeat, 1) ||
      values < least_values)
    return;
  if (!reaches_percent(column.key_values, column.values, least_key_percent) ||
      column.type == ColumnType::time || column.has_fractions || is_named_as_rank(column.name))
    return;
  // The repeats may all be of one placeholder.
  if (count_of("placeholder", found) > repeats) return;
  if (!looks_like_key(column, is_first, static_cast<double>(values), static_cast<double>(repeats)))
    return;
  found.push_back({"repeated-key",
                   &column,
                   column.repeats,
                   counted(column.repeats.count, "value repeats", "values repeat") +
                       " an earlier one, though it looks like a key",
                   "To keep the first row of each:",
                   {"dedupe " + reference_to(column), false, Mend::Phase::keys}});
}

}  // namespace mrclean
