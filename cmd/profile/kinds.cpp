#include "cmd/profile/kinds.h"

#include <algorithm>
#include <array>

namespace mrclean {
namespace {

// The gravest kind comes first.
constexpr auto kinds = std::to_array<KindOfFinding>({
    {"rejected", "Rows that could not be read", "They are in none of the figures below."},
    {"duplicates", "Repeated rows", "If they are copies, counts and sums are too high."},
    {"repeated-key", "Repeats in a key", "Different rows share what should name only one."},
    {"mojibake", "Garbled letters", "An earlier program read the text in the wrong encoding."},
    {"decimal-comma", "Decimal commas", "Read with a point, these are not numbers."},
    {"decimal-point", "Decimal points", "Read with a comma, these are not numbers."},
    {"grouped-digits", "Commas in numbers", "1,234 may be over a thousand, or just over one."},
    {"either-first", "Dates with two readings", "1/2/2024 may be in January or in February."},
    {"serial-dates", "Dates that became numbers", "Spreadsheets keep a date as a count of days."},
    {"placeholder", "Stand-ins for a missing value", "They would be counted as real values."},
    {"na-code", "NA among codes", "It is counted as missing, but may be a code."},
    {"misfits", "Values of another type", "They cannot be added up or sorted with the rest."},
    {"outliers", "Values far from the rest", "They may be mistyped, or in another unit."},
    {"variants", "Several spellings of one value", "Each spelling is counted on its own."},
    {"synonyms", "Several words for one thing", "Each word is counted on its own."},
    {"mixed-times", "Dates in several styles", "Other programs may read only one of them."},
    {"day-first", "Dates with the day first", "Many programs expect the month first."},
    {"units", "Numbers with a unit", "Other programs take them for text."},
    {"affix", "A label on every value", "It was likely copied along with the value."},
    {"shapes", "Codes of another pattern", "They may not match the same code elsewhere."},
    {"late-keys", "Keys that were not profiled",
     "The first rows lack them, so they have no figures."},
    {"invisible", "Invisible characters", "Values that look alike do not match."},
    {"spaces", "Spaces around values", "Values that look alike do not match."},
    {"empty", "Empty columns", "The data may have been lost on its way here."},
});

}  // namespace

const KindOfFinding& kind_of(const Finding& finding) {
  const auto* const known = std::ranges::find(kinds, finding.kind, &KindOfFinding::name);
  return known == kinds.end() ? kinds.front() : *known;
}

std::vector<const Finding*> by_gravity(std::span<const Finding> findings) {
  std::vector<const Finding*> sorted;
  for (const Finding& finding : findings) sorted.push_back(&finding);
  std::ranges::stable_sort(sorted, {}, [](const Finding* each) { return &kind_of(*each); });
  return sorted;
}

}  // namespace mrclean
