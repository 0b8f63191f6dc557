#include "formats/delimited/user_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/base/error.h"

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
  const bool header_splits = hints.width == 0 && hints.has_header && width_of(records.front()) > 1;
  if (width < 2 && !header_splits) return 0;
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

std::vector<std::string> separators(const TableHints& hints) {
  if (!hints.syntax.separator.empty()) return {hints.syntax.separator};
  // With no header to show otherwise, a tab file without tabs has one column.
  if (hints.likely_separator == "\t" && !hints.has_header && hints.width == 0) return {"\t"};
  if (hints.likely_separator == ",") return {",", "\t", ";", "|"};
  if (hints.likely_separator == "\t") return {"\t", ",", ";", "|"};
  return usual_separators;
}

std::vector<Syntax> candidates(const TableHints& hints) {
  std::vector<Syntax> all;
  for (const std::string& separator : separators(hints)) {
    all.push_back({separator, hints.syntax.no_quotes ? Quoting::none : Quoting::across_lines});
  }
  return all;
}

// How well a separator suits the first rows. Earlier members count for more.
struct Fit {
  bool is_convincing = false;  // spaces never are, since most text has them
  bool is_tab = false;         // which text seldom has
  size_t rows = 0;
  bool is_not_decimal = false;
  bool is_likely = false;
  size_t width = 0;

  auto operator<=>(const Fit&) const = default;
};

Fit fit_of(const Sample& sample, const TableHints& hints, bool decimal_commas) {
  const Syntax& syntax = sample.syntax();
  const size_t rows = fitting_rows(sample, hints);
  const bool fits_most = rows * 2 > sample.records().size();
  if (rows == 0 || (syntax.is_spaces() && !fits_most)) return {};
  return {!syntax.is_spaces() && (fits_most || hints.has_header),
          syntax.is_tab() && fits_most,
          rows,
          syntax.separator != "," || !decimal_commas,
          syntax.separator == hints.likely_separator,
          width_of(sample.records().front())};
}

// A column of lists, such as a;b;c, has the shape of a table too, but no names above numbers.
bool names_numbers(const Record& header, const Record& row) {
  return std::ranges::none_of(header.fields, begins_with_digit) &&
         std::ranges::any_of(row.fields, begins_with_digit);
}

// Where the table begins, if a first row of one cell stands above rows of several; else null.
const Record* table_under_title(const Sample& sample) {
  const auto records = sample.records();
  if (records.size() < 3 || filled_count(records.front()) > 1) return nullptr;
  const size_t width = commonest(records.subspan(1), width_of);
  const auto is_wide = [&](const Record& record) {
    return width_of(record) == width && filled_count(record) > 1;
  };
  const bool names_last_column = records.front().filled_width() == width;
  const bool most_are_wide = std::ranges::count_if(records, is_wide) * 2 > std::ssize(records);
  return most_are_wide && !names_last_column ? &*std::ranges::find_if(records, is_wide) : nullptr;
}

// A title would pass for the header.
void refuse_title(const Head& head, const TableHints& hints) {
  for (const Syntax& syntax : candidates(hints)) {
    const std::string& separator = syntax.separator;
    const bool is_expected = !hints.syntax.separator.empty() || hints.likely_separator.empty() ||
                             separator == hints.likely_separator;
    if (separator == " " || (!is_expected && hints.likely_separator == "\t")) continue;
    const Sample sample(head.text, syntax);
    const Record* start = table_under_title(sample);
    if (start == nullptr || (!is_expected && !names_numbers(*start, sample.records().back())))
      continue;
    const size_t line = hints.skipped_lines + start->line;
    throw wrong_input(
        "{}:{}: the first row has one field, but most rows have {}, separated by {}.\nIf the table "
        "begins at line {}, give --skip {}. If each line is one field, give --from lines.",
        head.name, hints.skipped_lines + sample.records().front().line + 1, width_of(*start),
        sample.syntax().name(), line + 1, line);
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
  const bool decimal_commas =
      commas_could_be_decimal(head.text.substr(0, size_of_first_rows(head.text)));
  const Sample sample = choose_sample(head.text, candidates(hints), [&](const Sample& each) {
    return fit_of(each, hints, decimal_commas);
  });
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
