#include <algorithm>
#include <cmath>

#include "cmd/profile/column_names.h"
#include "cmd/profile/findings.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "cmd/profile/shapes.h"
#include "core/data/names.h"

// Rows that repeat, and the repeats in a key.

namespace mrclean {
namespace {

// Counts the different rows that the values of all columns but `left_out` could make.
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
  constexpr uint64_t least_rows_if_unnamed = 10;
  const uint64_t duplicates = profile.duplicates.count;
  const uint64_t rows = profile.rows - duplicates;
  const uint64_t different = column.count_different();
  // The equal rows may be just those that lack a value here.
  if (column[Trait::null].count > 1 && column.values - different < duplicates) return false;
  if (is_named_as_key(column.name)) return reaches_percent(different, rows, least_percent_if_named);

  // Any column looks like a key if few rows are left, or if the others have little to add to it.
  if (rows < least_rows_if_unnamed && !is_named_as_label(column.name)) return false;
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
    // Only the digits of a code count, since its letters are mostly a fixed prefix.
    const Shapes shapes = shapes_of(column);
    const bool is_long_token = shapes.empty() || commonest(shapes).first.empty();
    choices = is_long_token ? countless : std::pow(10, count_digits(commonest(shapes).first));
  }
  return values - choices * -std::expm1(-values / choices);
}

// Whether a column with so few repeats among its values was meant to have none.
bool looks_like_key(const ColumnProfile& column, bool is_first, double values, double repeats) {
  // Repeats are like chance if chance explains between a quarter and twice as many.
  constexpr double least_chance_share = 0.25;
  constexpr double most_chance_share = 2;
  constexpr double no_chance = 0.01;
  // A column avoids repeats if chance would give it this many times as many.
  constexpr double avoidance_if_first = 8;
  constexpr double avoidance_otherwise = 12;
  constexpr double most_span_per_count = 2;

  const bool is_named = is_named_as_key(column.name);
  const double by_chance = repeats_by_chance(column);
  const bool is_like_chance =
      by_chance >= repeats * least_chance_share && by_chance <= repeats * most_chance_share;
  if (is_first && is_named && (loose_name(column.name) == "id" || !is_like_chance)) return true;
  const bool holds_emails = column.repeats.sample.find('@') != std::string::npos;
  if (is_named && holds_emails) return true;

  const bool is_first_code = is_first && std::ranges::any_of(column.repeats.sample, is_digit);
  if (by_chance < no_chance) return is_named || (is_first_code && column.type == ColumnType::text);

  // A column that counts up under any other name is likelier a rank, with ties.
  const double span = column.histogram.high() - column.histogram.low();
  const bool is_counter = is_named_as_counter(column.name) && column.type == ColumnType::number &&
                          span < most_span_per_count * values;
  const double avoidance = is_first ? avoidance_if_first : avoidance_otherwise;
  return by_chance >= avoidance * repeats && (is_named || is_first_code || is_counter);
}

// Whether the repeats are few enough, among enough values, to be faults in a key.
bool are_repeats_few(uint64_t repeats, uint64_t values, bool is_first, bool is_named) {
  constexpr uint64_t least_values_if_named = 5;
  constexpr uint64_t least_values_otherwise = 20;
  constexpr uint64_t values_per_repeat_in_first_key = 10;
  constexpr uint64_t values_per_repeat_otherwise = 20;
  const uint64_t values_per_repeat =
      is_first && is_named ? values_per_repeat_in_first_key : values_per_repeat_otherwise;
  return values >= (is_named ? least_values_if_named : least_values_otherwise) &&
         repeats <= std::max<uint64_t>(values / values_per_repeat, 1);
}

}  // namespace

void find_duplicates(const Profile& profile, Findings& found) {
  const Cases& duplicates = profile.duplicates;
  if (duplicates.count == 0) return;
  const bool has_key = std::ranges::any_of(
      profile.columns, [&](const ColumnProfile& column) { return would_be_key(column, profile); });
  found.push_back(
      {.kind = "duplicates",
       .column = nullptr,
       .where = duplicates,
       .what = counted(duplicates.count, "row repeats", "rows repeat") + " an earlier one",
       .advice =
           has_key
               ? "Drop them:"
               : "No column is a key, so equal rows may be different things. If not, drop them:",
       .mend = {.line = "dedupe *", .is_live = has_key, .phase = Mend::Phase::duplicates}});
}

void find_repeated_key(const ColumnProfile& column, const Profile& profile, Findings& found) {
  constexpr uint64_t least_key_percent = 99;
  const bool is_first = &column == profile.columns.data();
  // The repeats that duplicate rows explain have a finding of their own.
  const uint64_t duplicates = profile.duplicates.count;
  const uint64_t repeats = column.repeats.count - std::min(column.repeats.count, duplicates);
  const uint64_t values = column.values - std::min(column.values, duplicates);
  if (repeats == 0 || !are_repeats_few(repeats, values, is_first, is_named_as_key(column.name)))
    return;
  if (!reaches_percent(column.key_values, column.values, least_key_percent) ||
      column.type == ColumnType::time || column.formats.has_fractions ||
      is_named_as_rank(column.name))
    return;
  // The repeats may all be of one placeholder.
  if (count_of("placeholder", found) > repeats) return;
  if (!looks_like_key(column, is_first, static_cast<double>(values), static_cast<double>(repeats)))
    return;
  found.push_back({.kind = "repeated-key",
                   .column = &column,
                   .where = column.repeats,
                   .what = counted(column.repeats.count, "value repeats", "values repeat") +
                           " an earlier one, though it looks like a key",
                   .advice = "To keep the first row of each:",
                   .mend = {.line = "dedupe " + reference_to(column), .phase = Mend::Phase::keys}});
}

}  // namespace mrclean
