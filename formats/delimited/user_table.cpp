#include "formats/delimited/user_table.h"

#include <algorithm>
#include <tuple>

#include "core/base/error.h"
#include "core/base/text.h"

namespace mrclean {
namespace {

using Record = Sample::Record;

size_t width_of(const Record& record) { return record.fields.size(); }

size_t filled_count(const Record& record) {
  return record.fields.size() - static_cast<size_t>(std::ranges::count_if(record.fields, is_blank));
}

// How many first rows split into the columns that are expected, if those are several.
size_t fitting_rows(const Sample& sample, const TableHints& hints) {
  const auto records = sample.records();
  if (records.empty()) return 0;
  const size_t width = hints.width > 0    ? hints.width
                       : hints.has_header ? records.front().filled_width()
                                          : commonest(records, width_of);
  if (width < 2) return 0;
  return static_cast<size_t>(std::ranges::count_if(records, [&](const Record& record) {
    return width_of(record) >= width && (hints.has_remainder || record.filled_width() <= width ||
                                         width_of(record) == width_of(records.front()));
  }));
}

bool commas_could_be_decimal(std::string_view text) {
  for (size_t at = text.find(','); at != text.npos; at = text.find(',', at + 1)) {
    if (at == 0 || at + 1 == text.size() || !is_digit(text[at - 1]) || !is_digit(text[at + 1])) {
      return false;
    }
  }
  return true;
}

std::vector<std::string> candidates(const TableHints& hints) {
  if (!hints.syntax.separator.empty()) return {hints.syntax.separator};
  // With no header to show otherwise, a tab file without tabs has one column.
  if (hints.likely_separator == "\t" && !hints.has_header && hints.width == 0) return {"\t"};
  if (hints.likely_separator == ",") return {",", "\t", ";", "|"};
  if (hints.likely_separator == "\t") return {"\t", ",", ";", "|"};
  return {"\t", ",", ";", "|", " "};
}

Sample sample_by(std::string_view head, const std::string& separator, const TableHints& hints) {
  return {head, {separator, hints.syntax.no_quotes ? Quoting::none : Quoting::across_lines}};
}

Sample choose_sample(std::string_view head, const TableHints& hints) {
  const bool decimal = commas_could_be_decimal(head.substr(0, size_of_first_rows(head)));
  // Tabs that fit most rows settle it, since text holds few. Spaces come last, since it holds many.
  const auto score = [&](const Sample& sample) {
    const Syntax& syntax = sample.syntax();
    const size_t rows = fitting_rows(sample, hints);
    const bool fits_most = rows * 2 > sample.records().size();
    if (rows == 0 || (syntax.is_spaces() && !fits_most))
      return std::tuple(false, false, size_t{0}, 0, size_t{0});
    const bool likely = syntax.separator == hints.likely_separator;
    const int favour = syntax.separator == "," && decimal ? -1 : likely ? 1 : 0;
    return std::tuple(!syntax.is_spaces() && (fits_most || hints.has_header),
                      syntax.is_tab() && fits_most, rows, favour,
                      width_of(sample.records().front()));
  };
  std::vector<Sample> samples;
  for (const std::string& separator : candidates(hints)) {
    samples.push_back(sample_by(head, separator, hints));
  }
  return std::move(*std::ranges::max_element(samples, {}, score));
}

// A column of lists, such as a;b;c, has the shape of a table too, but no names above numbers.
bool begins_table(std::span<const Record> records) {
  const auto has_digit = [](const Record& record) {
    return std::ranges::any_of(record.fields, [](std::string_view field) {
      return !field.empty() && is_digit(field.front());
    });
  };
  return !has_digit(records.front()) && has_digit(records.back());
}

// A first row of one cell above rows of several is a title, which would pass for the header.
void refuse_title(const Head& head, const TableHints& hints) {
  for (const std::string& separator : candidates(hints)) {
    // In a tab file of one column, commas are text.
    if (hints.likely_separator == "\t" && hints.syntax.separator.empty() && separator != "\t")
      break;
    const Sample sample = sample_by(head.text, separator, hints);
    const auto records = sample.records();
    if (sample.syntax().is_spaces() || records.size() < 3 || filled_count(records.front()) > 1)
      continue;
    const size_t width = commonest(records.subspan(1), width_of);
    const auto is_wide = [&](const Record& record) {
      return width_of(record) == width && filled_count(record) > 1;
    };
    const bool names_last_column = records.front().filled_width() == width;
    if (names_last_column || std::ranges::count_if(records, is_wide) * 2 <= std::ssize(records))
      continue;
    const auto start = std::ranges::find_if(records, is_wide);
    const bool unexpected = !hints.likely_separator.empty() && separator != hints.likely_separator;
    if (unexpected && hints.syntax.separator.empty() && !begins_table({start, records.end()}))
      continue;
    const size_t line = hints.skipped_lines + start->line;
    throw wrong_input(
        "{}:{}: the first row has one field, but most rows have {}, separated by {}.\nIf the table "
        "begins at line {}, give --skip {}. If each line is one field, give --from lines.",
        head.name, hints.skipped_lines + records.front().line + 1, width, sample.syntax().name(),
        line + 1, line);
  }
}

void check_header_text(const Head& head, const Record& header, const TableHints& hints) {
  const std::string_view text = head.text.substr(header.start, header.end - header.start);
  const std::string place = fmt::format("{}:{}", head.name, hints.skipped_lines + header.line + 1);
  if (text.find('\0') != text.npos) {
    throw wrong_input(
        "{}: the header has NUL bytes. If it is UTF-16, give --encoding utf-16le or utf-16be.",
        place);
  }
  if (!is_utf8(text)) {
    throw wrong_input(
        "{}: the header is not UTF-8. Name its encoding, such as --encoding gb18030 or "
        "windows-1252.",
        place);
  }
  if (header.bad_quote) {
    throw wrong_input(
        "{}: a quote in the header does not close. Give --no-quotes if quotes are plain text here, "
        "or --skip N if this is a title.",
        place);
  }
}

}  // namespace

UserTable::UserTable(const Head& head, const TableHints& hints) {
  const Sample sample = choose_sample(head.text, hints);
  const auto records = sample.records();
  syntax = sample.syntax();
  width = hints.width;
  if (records.empty()) return;

  const Record& first = records.front();
  if (hints.has_header) {
    check_header_text(head, first, hints);
    if (hints.width != 1 && (filled_count(first) <= 1 || syntax.is_spaces()))
      refuse_title(head, hints);
    header.assign(first.fields.begin(), first.fields.end());
    preamble = {first.start, first.end};
  }
  // Separators at the end of every row add no columns.
  const size_t usual = hints.has_header ? width_of(first) : commonest(records, width_of);
  size_t filled = 1;
  for (const Record& record : records) {
    if (width_of(record) == usual) filled = std::max(filled, record.filled_width());
  }
  if (hints.has_header) header.resize(filled);
  if (width == 0) width = hints.has_header ? filled : usual;
}

}  // namespace mrclean
