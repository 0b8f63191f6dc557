#include "formats/delimited/field_directive.h"

#include <algorithm>

#include "formats/delimited/separator.h"

namespace mrclean {
namespace {

constexpr std::string_view name_separators = " \t,";

std::string separator_of_rows(std::string_view directive, std::string_view first_row) {
  if (first_row.find('\t') != first_row.npos) return "\t";
  return directive.find(',') != directive.npos ? "," : " ";
}

}  // namespace

std::vector<std::string> names_in_directive(std::string_view line) {
  const auto begins_with = [&](std::string_view word) {
    return std::ranges::equal(line.substr(0, word.size()), word, {}, to_lower);
  };
  constexpr std::string_view word = "#fields:";
  if (!begins_with(word) && !begins_with("#fields\t")) return {};
  std::vector<std::string> names;
  for (size_t start = line.find_first_not_of(name_separators, word.size()); start != line.npos;) {
    const size_t end = line.find_first_of(name_separators, start);
    names.emplace_back(line.substr(start, end - start));
    start = line.find_first_not_of(name_separators, end);
  }
  return names;
}

std::optional<FieldDirective> find_field_directive(const Head& head, const LayoutHints& hints) {
  const bool has_other_comments = !hints.syntax.comment.empty() && hints.syntax.comment != "#";
  if (hints.has_header == false || hints.header_rows || hints.rows_below || has_other_comments)
    return std::nullopt;

  std::vector<std::string> names;
  std::string_view directive;
  std::string_view first_row;
  Preamble preamble;
  const std::string_view first_rows = head.text.substr(0, size_of_first_rows(head.text));
  for (std::string_view rest = first_rows; !rest.empty() && first_row.empty();) {
    const size_t start = first_rows.size() - rest.size();
    const std::string_view line = take_line(rest);
    if (!line.starts_with('#')) {
      first_row = trim(line);
    } else if (names.empty()) {
      names = names_in_directive(line);
      directive = line;
      preamble = {start, first_rows.size() - rest.size()};
    }
  }
  if (names.empty() || !is_utf8(directive)) return std::nullopt;

  const std::string& given = hints.syntax.separator;
  Syntax syntax =
      syntax_for(given.empty() ? separator_of_rows(directive, first_row) : given, hints.syntax);
  syntax.comment = '#';
  Sample sample(head.text, syntax);
  const auto has_all = [&](const Sample::Record& row) { return row.fields.size() == names.size(); };
  if (!sample.records().empty() && std::ranges::none_of(sample.records(), has_all))
    return std::nullopt;
  return FieldDirective{std::move(names), std::move(preamble), std::move(sample)};
}

}  // namespace mrclean
