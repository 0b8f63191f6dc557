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
  const Kinds& texts = column.looks.sampled_texts();
  return !texts.are_too_many() && std::ranges::all_of(texts.all(), is_like);
}

// Whether the column's numbers only name things, and its other values are names like them.
bool holds_labels(const ColumnProfile& column) {
  constexpr uint64_t many_percent = 10;
  constexpr uint64_t several_percent = 5;
  constexpr uint64_t several = 4;
  const uint64_t strays = column.strays.count;
  if (column.type != ColumnType::number || column.has_fractions ||
      strays != column[Trait::text].count)
    return false;
  if (is_named_as_label(column.name)) {
    // A letter in place of a digit is a slip. Letters before or after the digits extend a scheme.
    static const Regex extended(R"(^([A-Z]{1,4}[-_ ]?\d+|\d+[-_ ]?[A-Fa-f]|\d+[-_/]\d+)$)");
    return reaches_percent(strays, column.values, many_percent) ||
           are_all_texts_like(column, extended);
  }
  // Such as the seeds 16a and 16b, or the lines 1, 5 and 8.
  static const Regex divided_or_listed(R"(^\d+([A-Da-d]|((, | and | & )\d+)+)$)");
  return strays >= several && reaches_percent(strays, column.values, several_percent) &&
         are_all_texts_like(column, divided_or_listed);
}

// The line that clears the values which are not of the type, and which no other finding is about.
std::string clearing(const ColumnProfile& column, const Findings& found) {
  const Looks& looks = column.looks;
  const auto is_cut = [](const auto& each) { return each.first.size() >= kept_size; };
  if (column.strays.count == column[Trait::text].count && !looks.texts.are_too_many() &&
      std::ranges::none_of(looks.texts.all(), is_cut)) {
    std::vector<std::string> constants;
    for (const auto& [text, cases] : looks.texts.all())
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

// The strays, but for any serial days, which have a finding of their own.
Cases unexplained_strays(const ColumnProfile& column, const Findings& found) {
  const Looks& looks = column.looks;
  if (count_of("serial-dates", found) == 0) return column.strays;
  Cases strays = looks.any_of({Trait::container, Trait::text});
  if (looks.numbers().count == column[Trait::serial_day].count) return strays;
  constexpr size_t serial_digits = 5;
  for (size_t size = 0; size < looks.digits.size(); ++size) {
    if (size != serial_digits) strays += looks.digits[size];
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
  Finding finding{"misfits", &column, strays, what};
  // Dates among serial days would not pass for the column's type.
  if (holds_dates == (column.type == ColumnType::time)) {
    finding.advice = "To clear them:";
    finding.mend = {clearing(column, found), false, Mend::Phase::rows};
  }
  found.push_back(std::move(finding));
}

void find_marks(const ColumnProfile& column, Findings& found) {
  if (column.type != ColumnType::number) return;
  const Cases& other = column[Trait::other_mark];
  const Cases& either = column[Trait::either_mark];
  const bool has_own = column[Trait::own_mark].count > 0;
  if (other.count > 0) {
    const std::string_view mark = column.looks.is_read_with_comma ? "point" : "comma";
    const std::string kind = fmt::format("decimal-{}", mark);
    const Cases all = has_own ? other : other + either;
    found.push_back(
        {kind,
         &column,
         all,
         fmt::format("{} a decimal {}", counted(all.count, "number has", "numbers have"), mark),
         fmt::format("If that is what it is, give --{}.", kind),
         {kind, false, Mend::Phase::reading}});
  } else if (either.count > 0 && !has_own) {
    found.push_back({"grouped-digits",
                     &column,
                     either,
                     counted(either.count, "number has a comma", "numbers have commas"),
                     "If they are decimal marks, give --decimal-comma. If they part thousands:",
                     {"decimal-point", false, Mend::Phase::reading}});
  }
}

}  // namespace mrclean
