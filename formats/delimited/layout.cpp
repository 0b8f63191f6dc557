#include "formats/delimited/layout.h"

#include <algorithm>
#include <iterator>

#include "core/base/error.h"
#include "core/value/amount.h"
#include "core/value/number_text.h"
#include "formats/delimited/column_kinds.h"
#include "formats/delimited/header.h"
#include "formats/delimited/separator.h"

namespace mrclean {
namespace {

using Record = Sample::Record;
using Records = std::span<const Record>;

size_t width_of(const Record& record) { return record.fields.size(); }

void check_header_text(const Head& head, const Record& header, const LayoutHints& hints) {
  const std::string_view text = head.text.substr(header.start, header.end - header.start);
  const std::string place =
      fmt::format("{}:{}", head.name, hints.skipped_lines.value_or(0) + header.line + 1);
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

// A column of lists, such as a;b;c, or of numbers with a decimal comma, has the shape of a table
// too.
bool is_one_column(const Head& head, const Sample& sample, const LayoutHints& hints) {
  const Records records = sample.records();
  const std::string& separator = sample.syntax().separator;
  if (records.size() < 2 || width_of(records.front()) > 1 || !hints.syntax.separator.empty() ||
      hints.width > 1 || !declared_separator(head.text).empty())
    return false;
  const std::string_view rows =
      head.text.substr(records[1].start, records.back().end - records[1].start);
  if (separator == "," && hints.dialect.decimal_mark == ',' && usual_width(records) == 2 &&
      are_commas_decimal(rows))
    return true;
  if (hints.likely_separator.empty() || separator == hints.likely_separator) return false;
  const size_t width = usual_width(records);
  const auto header = std::ranges::find(records, width, width_of);
  return ColumnKinds({header + 1, records.end()}, width, hints.dialect.nulls)
             .count_names(*header) == 0;
}

// Separators at the end of the header, or of most rows, add no columns.
void settle_width(Records rows, const LayoutHints& hints, FoundLayout& layout) {
  const size_t usual = commonest(rows, width_of);
  if (!layout.header.empty()) {
    size_t filled = 1;
    for (const Record& row : rows)
      filled = std::max(filled, width_of(row) == layout.header.size() ? row.filled : 0);
    while (layout.header.size() > filled && is_blank(layout.header.back()))
      layout.header.pop_back();
  }
  size_t widest = 0;
  for (const Record& row : rows) widest = std::max(widest, width_of(row));
  layout.width = hints.width > 0          ? hints.width
                 : !layout.header.empty() ? layout.header.size() + layout.has_row_names
                 : hints.pads             ? widest
                                          : usual;

  const auto has_spare = [&](const Record& row) {
    return width_of(row) > layout.width && row.filled <= layout.width;
  };
  if (hints.has_remainder || std::ranges::count_if(rows, has_spare) * 2 <= std::ssize(rows)) return;
  std::vector<Record> longer;
  std::ranges::copy_if(rows, std::back_inserter(longer), has_spare);
  layout.spare = commonest(longer, width_of) - layout.width;
  layout.notes.emplace_back(
      "most rows end in empty fields past the last column, which were ignored");
}

// For each way in which a number may fit the two marks, a field that does so, if there is one.
struct MarkEvidence {
  std::string_view pointed;
  std::string_view with_comma;
  std::string_view either;

  void add(std::string_view number, std::string_view field) {
    Decimal unused;
    const Fit fit =
        fit_of_number(number, '.', parse_number(number, '.', unused) == NumberStatus::ok);
    if (fit == Fit::only_this) pointed = field;
    if (fit == Fit::only_other) with_comma = field;
    if (fit == Fit::both && number.find(',') == number.npos) either = field;
  }
};

// Amounts such as 12,50 € count only where the bare numbers leave it open.
MarkEvidence find_mark_evidence(Records rows, const Nulls& nulls) {
  MarkEvidence found;
  for (const Record& row : rows) {
    for (const std::string_view field : row.fields) found.add(field, field);
  }
  if (!found.pointed.empty() || !found.with_comma.empty()) return found;
  for (const Record& row : rows) {
    for (const std::string_view field : row.fields) {
      if (field.find_first_of(".,") != field.npos && kind_of_cell(field, nulls) == CellKind::figure)
        found.add(find_amount(field).number, field);
    }
  }
  return found;
}

void settle_decimal_mark(Records rows, const LayoutHints& hints, FoundLayout& layout) {
  if (hints.dialect.is_mark_given || layout.syntax.separator != ";") return;
  const auto [pointed, with_comma, either] = find_mark_evidence(rows, hints.dialect.nulls);
  if (!pointed.empty()) return;
  if (with_comma.empty() && hints.likely_decimal_mark == ',') {
    layout.decimal_mark = ',';
  } else if (!with_comma.empty()) {
    layout.decimal_mark = ',';
    layout.note_on_numbers = fmt::format(
        "the decimal mark was taken to be the comma, as in {}. If not, give --decimal-point.",
        in_quotes(with_comma));
  } else if (!either.empty()) {
    layout.note_on_numbers = fmt::format(
        "the point in {} was taken for a decimal mark. If it parts thousands, give "
        "--decimal-comma.",
        in_quotes(either));
  }
}

void note_what_options_would_mend(Records rows, const LayoutHints& hints, FoundLayout& layout) {
  const auto has_null_mark = [](const Record& row) {
    return std::ranges::count(row.fields, "\\N") > 0;
  };
  if (!hints.dialect.nulls.contains(Field("\\N")) && std::ranges::any_of(rows, has_null_mark)) {
    layout.notes.emplace_back(
        "\\N was read as text. If it is an export of MySQL or Hive, give --backslash.");
  }
  if (!hints.syntax.separator.empty() || hints.width > 0) return;
  if (layout.syntax.is_spaces())
    layout.notes.emplace_back(
        "fields were taken to be separated by spaces. If each line is one field, give --delimiter "
        "tab.");
  const auto has_words = [](std::string_view line) {
    return std::ranges::count(trim(line), ' ') >= 2;
  };
  if (layout.width == 1 && !layout.header.empty() && has_words(layout.header.front()) &&
      !rows.empty() && has_words(rows.front().fields.front())) {
    layout.notes.emplace_back(
        "it was read as one column. If spaces separate its fields, give --from ws.");
  }
}

}  // namespace

FoundLayout find_layout(const Head& head, const LayoutHints& hints) {
  FoundLayout layout;
  Sample sample = find_syntax(head, hints, layout.notes);
  if (is_one_column(head, sample, hints)) {
    Syntax syntax = sample.syntax();
    syntax.separator =
        syntax.separator == "," || hints.likely_separator.empty() ? "\t" : hints.likely_separator;
    syntax.skips_space = false;
    sample = Sample(head.text, syntax);
  }
  layout.syntax = sample.syntax();
  layout.width = hints.width;
  const Records records = sample.records();
  if (records.empty()) return layout;
  if (width_of(records.front()) > most_columns)
    throw failure("{} has more than {} columns, which is the limit", head.name, most_columns);

  const HeaderPlace place = find_header(head, sample, hints);
  const size_t start =
      place.first < records.size() ? records[place.first].start : records.back().end;
  const bool is_header = place.is_header && place.first < records.size();
  layout.preamble = {start, is_header ? records[place.first].end : start};
  layout.has_row_names = place.has_row_names;
  if (is_header) {
    check_header_text(head, records[place.first], hints);
    layout.header.assign(records[place.first].fields.begin(), records[place.first].fields.end());
  }
  if (place.first > 0 || (!is_header && !hints.has_header))
    layout.other_header.assign(records.front().fields.begin(), records.front().fields.end());

  const bool has_only_sep = place.first == 1 && !declared_separator(head.text).empty();
  if (place.first > 0 && place.first < records.size() && !has_only_sep) {
    layout.notes.push_back(fmt::format(
        "the table was taken to begin at line {}, below its titles. If not, give --skip N.",
        records[place.first].line + 1));
  }
  if (!place.is_header && !hints.has_header) {
    layout.notes.emplace_back(
        "the first row is like the others, so it was read as data, in columns c1, c2... If it is a "
        "header, give --header.");
  }
  if (place.has_row_names)
    layout.notes.emplace_back(
        "the header is one name short, so the first column was taken for row names, as R writes "
        "them");
  if (!place.doubt.empty()) layout.notes.push_back(place.doubt);

  const Records rows = records.subspan(place.first + is_header);
  settle_width(rows, hints, layout);
  settle_decimal_mark(rows, hints, layout);
  note_what_options_would_mend(rows, hints, layout);
  const ColumnKinds kinds(rows, layout.width + layout.spare, hints.dialect.nulls);
  for (size_t column = 0; column < layout.width; ++column)
    layout.holds_times.push_back(kinds[column] == CellKind::time);
  return layout;
}

}  // namespace mrclean
