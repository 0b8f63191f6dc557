#include <fmt/format.h>

#include <algorithm>

#include "cmd/profile/column_names.h"
#include "cmd/profile/findings.h"
#include "cmd/profile/mends.h"
#include "cmd/profile/page.h"
#include "core/expr/quoting.h"
#include "core/regex/regex.h"

// Values that do not read as their column's type, and numbers with the other decimal mark.

namespace mrclean {
namespace {

bool are_all_texts_like(const ColumnProfile& column, const Regex& pattern) {
  const auto is_like = [&](const auto& each) {
    return pattern.find(Bytes(trim(each.second.sample)).view(), 0, {});
  };
  const CasesByKind& texts = column.formats.sampled_texts();
  return !texts.are_too_many() && std::ranges::all_of(texts.all(), is_like);
}

// Whether the column's numbers only name things, and its other values are names like them.
bool holds_labels(const ColumnProfile& column) {
  constexpr uint64_t many_percent = 10;
  constexpr uint64_t several_percent = 5;
  constexpr uint64_t several_strays = 4;
  const uint64_t strays = column.strays.count;
  if (column.type != ColumnType::number || column.formats.has_fractions ||
      strays != column[Trait::text].count)
    return false;
  if (is_named_as_label(column.name)) {
    // A letter in place of a digit is a typo, but letters before or after the digits, as in A12 or
    // 12b, extend a scheme of numbering.
    static const Regex extended(R"(^([A-Z]{1,4}[-_ ]?\d+|\d+[-_ ]?[A-Fa-f]|\d+[-_/]\d+)$)");
    return reaches_percent(strays, column.values, many_percent) ||
           are_all_texts_like(column, extended);
  }
  // A number may be divided, as into the seeds 16a and 16b, or a value may list several: 1, 5
  // and 8.
  static const Regex divided_or_listed(R"(^\d+([A-Da-d]|((, | and | & )\d+)+)$)");
  return strays >= several_strays && reaches_percent(strays, column.values, several_percent) &&
         are_all_texts_like(column, divided_or_listed);
}

// Gives the line that clears the values which are not of the type, and which no other finding is
// about. It lists them if they are few, and otherwise says which values to keep.
std::string clearing(const ColumnProfile& column, const Findings& found) {
  const FormatCounts& formats = column.formats;
  const auto is_cut = [](const auto& each) { return each.first.size() >= kept_size; };
  if (column.strays.count == column[Trait::text].count && !formats.texts.are_too_many() &&
      std::ranges::none_of(formats.texts.all(), is_cut)) {
    std::vector<std::string> constants;
    for (const auto& [text, cases] : formats.texts.all())
      constants.insert(constants.end(), {expr::quoted_text(text), "null"});
    return recoding(column, constants);
  }
  std::vector<std::string> keeps = tests_for_no_value(column);
  keeps.push_back(fmt::format("not is_null({})", value_of(column)));
  if (column.type == ColumnType::number && column[Trait::other_mark].count > 0)
    keeps.push_back(matching(column, R"(^[-+]?[\d.,]*\d$)"));
  if (count_of("serial-dates", found) > 0) keeps.push_back(matching(column, R"(^[1-6]\d{4}\b)"));
  return setting(column,
                 fmt::format("if({}, {}, null)", join(keeps, " or "), reference_to(column)));
}

// Gives the strays, less any serial days, which have a finding of their own.
Cases unexplained_strays(const ColumnProfile& column, const Findings& found) {
  const FormatCounts& formats = column.formats;
  if (count_of("serial-dates", found) == 0) return column.strays;
  Cases strays = formats.any_of({Trait::container, Trait::text});
  if (formats.numbers().count == column[Trait::serial_day].count) return strays;
  constexpr size_t serial_digits = 5;
  for (size_t size = 0; size < formats.digits.size(); ++size) {
    if (size != serial_digits) strays += formats.digits[size];
  }
  return strays;
}

}  // namespace

void find_misfits(const ColumnProfile& column, Findings& found) {
  const Cases strays = unexplained_strays(column, found);
  const uint64_t explained = count_of("shapes", found) + count_of("synonyms", found);
  if (strays.count <= explained || count_of("units", found) > 0 || holds_labels(column)) return;
  const bool holds_dates = column.type == ColumnType::time || count_of("serial-dates", found) > 0;
  const std::string what =
      holds_dates ? counted(strays.count, "value is not a time", "values are not times")
                  : counted(strays.count, "value is not a number", "values are not numbers");
  Finding finding{.kind = "misfits", .column = &column, .where = strays, .what = what};
  // In a column of serial days, the line would clear the real dates too, since they are no numbers.
  if (holds_dates == (column.type == ColumnType::time)) {
    finding.advice = "To clear them:";
    finding.mend = {.line = clearing(column, found), .phase = Mend::Phase::rows};
  }
  found.push_back(std::move(finding));
}

void find_marks(const ColumnProfile& column, Findings& found) {
  if (column.type != ColumnType::number) return;
  const Cases& other = column[Trait::other_mark];
  const Cases& either = column[Trait::either_mark];
  const bool has_own = column[Trait::own_mark].count > 0;
  if (other.count > 0) {
    const std::string_view mark = column.formats.is_read_with_comma ? "point" : "comma";
    const std::string kind = fmt::format("decimal-{}", mark);
    const Cases all = has_own ? other : other + either;
    found.push_back({.kind = kind,
                     .column = &column,
                     .where = all,
                     .what = fmt::format("{} a decimal {}",
                                         counted(all.count, "number has", "numbers have"), mark),
                     .advice = fmt::format("If that is what it is, give --{}.", kind),
                     .mend = {.line = kind, .phase = Mend::Phase::reading}});
  } else if (either.count > 0 && !has_own) {
    found.push_back(
        {.kind = "grouped-digits",
         .column = &column,
         .where = either,
         .what = counted(either.count, "number has a comma", "numbers have commas"),
         .advice = "If they are decimal marks, give --decimal-comma. If they part thousands:",
         .mend = {.line = "decimal-point", .phase = Mend::Phase::reading}});
  }
}

}  // namespace mrclean
