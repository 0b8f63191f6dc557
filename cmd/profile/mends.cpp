#include "cmd/profile/mends.h"

#include <fmt/format.h>

#include "core/expr/quoting.h"

namespace mrclean {

std::string reference_to(const ColumnProfile& column) { return expr::quoted_name(column.name); }

std::string matching(const ColumnProfile& column, std::string_view pattern) {
  return fmt::format("{} ~ {}", reference_to(column), expr::quoted_text(pattern));
}

std::string regex_replacing(std::string_view text, std::string_view pattern,
                            std::string_view replacement) {
  return fmt::format(R"(regex_replace({}, {}, "{}"))", text, expr::quoted_text(pattern),
                     replacement);
}

std::string value_of(const ColumnProfile& column) {
  if (column.type == ColumnType::time) return fmt::format("try(time({}))", with_year_first(column));
  // The job would stop at commas that nothing explains. The profile took them to part thousands.
  const bool has_doubtful_commas =
      column[Trait::either_mark].count > 0 && column[Trait::own_mark].count == 0;
  return has_doubtful_commas
             ? fmt::format(R"(try(num(replace({}, ",", ""))))", reference_to(column))
             : fmt::format("try(num({}))", reference_to(column));
}

std::string with_year_first(const ColumnProfile& column) {
  const bool reads_one_way =
      !column.is_day_first && !column.formats.is_read_day_first &&
      column.formats.any_of({Trait::either_first, Trait::day_first}).count == 0 &&
      column.formats.times_with(TimeStyle::Date::dashes).count == 0;
  if (reads_one_way) return reference_to(column);
  return regex_replacing(reference_to(column), R"(^(\d\d?)[-/](\d\d?)[-/](\d{4}))",
                         column.is_day_first ? R"(\3-\2-\1)" : R"(\3-\1-\2)");
}

std::string setting(const ColumnProfile& column, std::string_view expression) {
  return fmt::format("set {}={}", reference_to(column), expression);
}

std::string setting_where(const ColumnProfile& column, std::string_view condition,
                          std::string_view expression) {
  return setting(column,
                 fmt::format("if({}, {}, {})", condition, expression, reference_to(column)));
}

std::string recoding(const ColumnProfile& column, std::span<const std::string> constants) {
  return setting(column,
                 fmt::format("recode({}, {})", reference_to(column), join(constants, ", ")));
}

std::vector<std::string> tests_for_no_value(const ColumnProfile& column) {
  std::vector<std::string> tests{fmt::format("is_null({})", reference_to(column))};
  std::vector<std::string> words;
  for (const auto& [word, cases] : column.formats.placeholders.all())
    words.push_back(expr::regex_for(word));
  if (!words.empty()) tests.push_back(matching(column, fmt::format("^({})$", join(words, "|"))));
  return tests;
}

}  // namespace mrclean
