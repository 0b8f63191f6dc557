#include <algorithm>

#include "cmd/profile/findings.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "core/data/names.h"
#include "core/expr/quoting.h"

namespace mrclean {
namespace {

// Whether the column is one of numbers, amounts or times, where a word cannot be a value.
bool holds_quantities(const ColumnProfile& column, const Findings& found) {
  constexpr uint64_t least_percent = 80;
  const uint64_t amounts = count_of("units", found);
  if (column.type == ColumnType::text && amounts == 0) return false;
  return reaches_percent(amounts + column.looks.numbers().count + column.looks.times().count,
                         column.looks.count_meant(column.values), least_percent);
}

// Nat is also a name, NAN a code, and a minus beside a plus a sign.
bool may_well_be_text(const std::string& word, const ColumnProfile& column) {
  if (word == "-") return std::ranges::count(column.vocabulary, "+", &Cases::sample) > 0;
  return is_placeholder_only_among_values(word) || word == "NAN" ||
         (loose_name(word) == "nat" && word != "NaT");
}

}  // namespace

void find_placeholder_words(const ColumnProfile& column, Findings& found) {
  const bool is_text = column.type == ColumnType::text && count_of("units", found) == 0;
  Cases all;
  std::vector<std::string> constants;
  const auto add = [&](std::string_view word, const Cases& cases) {
    all += cases;
    constants.insert(constants.end(), {expr::quoted_text(word), "null"});
  };
  for (const auto& [word, cases] : column.looks.placeholders.all()) {
    if (!is_text || !may_well_be_text(word, column)) add(word, cases);
  }

  // The lows are negated. Among text, -1 stands for none if it is the only number below 1.
  const std::span<const Extremes::Entry> lows = column.lows.entries();
  const bool has_minus_one = column.type == ColumnType::text && !lows.empty() &&
                             lows[0].value == 1 && (lows.size() == 1 || lows[1].value < 0);
  if (has_minus_one) add(trim(lows[0].cases().sample), lows[0].cases());
  if (all.count == 0) return;

  const bool is_live = holds_quantities(column, found) && !has_minus_one;
  found.push_back({"placeholder",
                   &column,
                   all,
                   counted(all.count, is_live ? "value stands" : "value may stand",
                           is_live ? "values stand" : "values may stand") +
                       " for none",
                   is_live ? "Clear them:" : "If so, clear them:",
                   {recoding(column, constants), is_live, Mend::Phase::placeholders}});
}

}  // namespace mrclean
