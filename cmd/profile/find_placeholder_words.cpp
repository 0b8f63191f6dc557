#include <algorithm>

#include "cmd/profile/findings.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "core/data/names.h"
#include "core/expr/quoting.h"

// Words and signs that stand for no value, and a null word that may be a value.

namespace mrclean {
namespace {

// Whether the column is one of numbers, amounts or times, where a word cannot be a value.
bool holds_quantities(const ColumnProfile& column, const Findings& found) {
  constexpr uint64_t least_percent = 80;
  const uint64_t amounts = count_of("units", found);
  if (column.type == ColumnType::text && amounts == 0) return false;
  return reaches_percent(amounts + column.formats.numbers().count + column.formats.times().count,
                         column.real_values(), least_percent);
}

// Whether a placeholder may be a real value in a column of text. Nat is also a name, NAN is a code,
// and a minus beside a plus is a sign.
bool may_well_be_text(const std::string& word, const ColumnProfile& column) {
  if (word == "-") return std::ranges::count(column.vocabulary, "+", &Cases::sample) > 0;
  return is_ambiguous_placeholder(word) || word == "NAN" ||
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
  for (const auto& [word, cases] : column.formats.placeholders.all()) {
    if (!is_text || !may_well_be_text(word, column)) add(word, cases);
  }

  // Among text, -1 stands for none if every other number is above 0. The lows are negated.
  const std::span<const Extremes::Entry> lows = column.lows.entries();
  const bool has_minus_one = column.type == ColumnType::text && !lows.empty() &&
                             lows[0].value == 1 && (lows.size() == 1 || lows[1].value < 0);
  if (has_minus_one) add(trim(lows[0].cases().sample), lows[0].cases());
  if (all.count == 0) return;

  const bool is_live = holds_quantities(column, found) && !has_minus_one;
  found.push_back({.kind = "placeholder",
                   .column = &column,
                   .where = all,
                   .what = counted(all.count, is_live ? "value stands" : "value may stand",
                                   is_live ? "values stand" : "values may stand") +
                           " for none",
                   .advice = is_live ? "Clear them:" : "If so, clear them:",
                   .mend = {.line = recoding(column, constants),
                            .is_live = is_live,
                            .phase = Mend::Phase::placeholders}});
}

void find_na_among_codes(const ColumnProfile& column, const FindingContext& context,
                         Findings& found) {
  const Cases& nas = column[Trait::spelled_na];
  const CasesByKind::Map& shapes = column.formats.shapes.all();
  const auto codes = shapes.find("AA");
  if (nas.count == 0 || !context.dialect.nulls.are_usual() || codes == shapes.end() ||
      codes->second.count < column.values)
    return;
  found.push_back({.kind = "na-code",
                   .column = &column,
                   .where = nas,
                   .what = counted(nas.count, "null is", "nulls are") +
                           " NA among codes of two letters, and may be one, such as Namibia's",
                   .advice = "Give --null '' if it is a code, or --null NA if it means no value.",
                   .mend = {.line = std::string(no_null_words), .phase = Mend::Phase::reading}});
}

}  // namespace mrclean
