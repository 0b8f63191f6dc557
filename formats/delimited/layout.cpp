#include "formats/delimited/layout.h"

#include <algorithm>
#include <iterator>

#include "core/base/error.h"
#include "core/data/advice.h"
#include "core/value/number_text.h"
#include "formats/delimited/column_kinds.h"
#include "formats/delimited/field_directive.h"
#include "formats/delimited/header.h"
#include "formats/delimited/header_names.h"
#include "formats/delimited/separator.h"

namespace mrclean {
namespace {

using Record = Sample::Record;
using Records = std::span<const Record>;

size_t width_of(const Record& record) { return record.fields.size(); }

void check_header_text(const Head& head, const Record& header, const LayoutHints& hints) {
  const std::string_view text = head.text.substr(header.start, header.end - header.start);
  const size_t line = hints.skipped_lines.value_or(0) + header.line + 1;
  const std::string place = fmt::format("{}:{}", head.name, line);
  if (text.find('\0') != text.npos) {
    throw wrong_input("{}: the header cannot be read. {}", place, utf16_advice);
  }
  if (!is_utf8(text)) {
    throw wrong_input("{}: the header cannot be read. {}", place, encoding_advice);
  }
  if (header.bad_quote) {
    throw wrong_input(
        "{}: a quote in the header does not close. Give {}, or --skip {} if this is a title.",
        place,
        text.find("\\\"") != text.npos ? "--escaped-quotes if a backslash escapes it"
                                       : "--no-quotes if quotes are plain text here",
        line);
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
  if (!layout.header.empty()) {
    size_t filled = 1;
    for (const Record& row : rows)
      filled = std::max(filled, width_of(row) == layout.header.size() ? row.filled : 0);
    while (layout.header.size() > filled && is_blank(layout.header.back()))
      layout.header.pop_back();
  }
  if (hints.width > 0) {
    layout.width = hints.width;
  } else if (!layout.header.empty()) {
    layout.width = layout.header.size() + layout.has_row_names;
  } else if (hints.pads && !rows.empty()) {
    layout.width = width_of(*std::ranges::max_element(rows, {}, width_of));
  } else {
    layout.width = commonest(rows, width_of);
  }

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

CommaGuess comma_guess_for(const LayoutHints& hints, const FoundLayout& layout) {
  if (layout.syntax.separator == ";") return CommaGuess::whole_input;
  // One column shows no separator, and may well have been written for commas.
  const bool may_be_commas = layout.width == 1 && hints.syntax.separator.empty();
  return may_be_commas || layout.syntax.separator == "," ? CommaGuess::never
                                                         : CommaGuess::own_column;
}

Spellings find_spellings(Records rows, const LayoutHints& hints, const FoundLayout& layout) {
  std::vector<ColumnEvidence> columns(layout.width);
  for (const Record& row : rows) {
    // The fields of a row that will be rejected may be in the wrong columns.
    const bool is_short = width_of(row) < layout.width && !hints.pads && !hints.has_remainder;
    if (is_short || (row.filled > layout.width && !hints.has_remainder)) continue;
    for (size_t column = 0; column < std::min(width_of(row), layout.width); ++column)
      columns[column].add(row.fields[column], hints.dialect.nulls);
  }
  return settle_spellings(columns, hints.dialect, comma_guess_for(hints, layout),
                          hints.likely_spelling);
}

void note_what_options_would_mend(Records rows, const LayoutHints& hints, FoundLayout& layout) {
  const auto has_null_mark = [](const Record& row) {
    return std::ranges::count(row.fields, "\\N") > 0;
  };
  const auto has_escape = [](const Record& row) {
    return std::ranges::any_of(row.fields, [](std::string_view field) {
      return field != "\\N" && field.find('\\') != field.npos;
    });
  };
  if (layout.syntax.escapes == Escapes::none && !hints.dialect.nulls.contains(Field("\\N")) &&
      std::ranges::any_of(rows, has_null_mark)) {
    layout.notes.push_back(
        fmt::format(R"(\N was read as text. If it stands for no value, give --null '\N'{}.)",
                    std::ranges::any_of(rows, has_escape)
                        ? ", or --backslash if the other backslashes are a database's escapes"
                        : ""));
  }
  // Between tabs, a field whose quotes do not pair up is no bad-quote, but keeps them.
  const auto has_escaped_quote = [](const Record& row) {
    return std::ranges::any_of(row.fields, [](std::string_view field) {
      return field.starts_with('"') && field.ends_with('"') && field.find("\\\"") != field.npos;
    });
  };
  if (layout.syntax.is_tab() && layout.syntax.escapes == Escapes::none &&
      layout.syntax.quoting != Quoting::none && std::ranges::any_of(rows, has_escaped_quote)) {
    layout.notes.emplace_back(
        R"(\" was read as text. If it stands for a quote, give --escaped-quotes.)");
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

Sample sample_of_table(const Head& head, const LayoutHints& hints,
                       std::vector<std::string>& notes) {
  Sample sample = find_syntax(head, hints, notes);
  if (!is_one_column(head, sample, hints)) return sample;
  const bool is_by_tabs = sample.syntax().separator == "," || hints.likely_separator.empty();
  Syntax syntax = syntax_for(is_by_tabs ? "\t" : hints.likely_separator, hints.syntax);
  syntax.quote = sample.syntax().quote;
  syntax.is_cr_data = sample.syntax().is_cr_data;
  return {head.text, syntax};
}

void note_header(const Head& head, Records records, const HeaderPlace& place,
                 const LayoutHints& hints, std::vector<std::string>& notes) {
  const bool has_only_sep = place.first == 1 && !declared_separator(head.text).empty();
  if (place.first > 0 && place.first < records.size() && !has_only_sep) {
    notes.push_back(fmt::format(
        "the table was taken to begin at line {}, below its titles. If not, give --skip N.",
        records[place.first].line + 1));
  }
  if (place.rows == 0 && !hints.has_header) {
    notes.emplace_back(
        "the first row is like the others, so it was read as data, in columns c1, c2... If it is a "
        "header, give --header.");
  }
  if (place.counts_up && !hints.has_header) {
    notes.emplace_back(
        "the first row counts up, so it was read as the header. If it is data, give --no-header.");
  }
  if (place.has_row_names) {
    notes.emplace_back(
        "the header is one name short, so the first column was taken for row names, as R writes "
        "them");
  }
}

// Takes the header, and the rows that are dropped below it, off `rows`.
void take_header(const Head& head, const HeaderPlace& place, const LayoutHints& hints,
                 Records& rows, FoundLayout& layout) {
  const size_t wanted = place.rows + hints.rows_below.value_or(0);
  if (wanted > rows.size() &&
      head.text.find_first_not_of(" \t\r\n", rows.back().end) != head.text.npos)
    throw failure(
        "{}: its header does not end within its first rows. Give --skip N for its titles.",
        head.name);
  const Records taken = rows.first(std::min(wanted, rows.size()));
  const Records names = taken.first(std::min(place.rows, taken.size()));
  rows = rows.subspan(taken.size());

  for (const Record& row : names) check_header_text(head, row, hints);
  layout.header = join_header_rows(names);
  layout.is_header_evident = place.is_evident || wanted > 1;
  layout.has_row_names = place.has_row_names;
  layout.preamble.end = taken.back().end;
  const auto is_text = [&](std::string_view cell) {
    return kind_of_cell(cell, hints.dialect.nulls) < CellKind::number;
  };
  for (const Record& row : taken) {
    if (taken.size() > 1) layout.preamble.header_rows.push_back({row.start, row.end});
    // What --skip-below drops may be a row like any other.
    const bool is_no_data = &row < names.data() + names.size() ||
                            (place.is_evident && std::ranges::all_of(row.fields, is_text));
    if (is_no_data && row.filled > 0)
      layout.header_rows.emplace_back(row.fields.begin(), row.fields.end());
  }
}

void settle_columns(Records rows, const LayoutHints& hints, FoundLayout& layout) {
  settle_width(rows, hints, layout);
  for (std::vector<std::string>& row : layout.header_rows)
    row.resize(std::min(row.size(), layout.header.size()));
  layout.spellings = find_spellings(rows, hints, layout);
  if (!layout.is_header_directive) note_what_options_would_mend(rows, hints, layout);
  for (size_t column = 0; column < layout.width; ++column) {
    layout.holds_times.push_back(
        ColumnKinds::holds_times(rows, layout.width + layout.spare, column, hints.dialect.nulls));
  }
}

FoundLayout layout_under_directive(const FieldDirective& directive, const LayoutHints& hints) {
  FoundLayout layout;
  layout.syntax = directive.sample.syntax();
  layout.preamble = directive.preamble;
  layout.header = directive.names;
  layout.header_rows = {directive.names};
  layout.is_header_evident = true;
  layout.is_header_directive = true;
  settle_columns(directive.sample.records(), hints, layout);
  return layout;
}

FoundLayout layout_of_table(const Head& head, const LayoutHints& hints) {
  FoundLayout layout;
  const Sample sample = sample_of_table(head, hints, layout.notes);
  layout.syntax = sample.syntax();
  layout.width = hints.width;
  const Records records = sample.records();
  if (records.empty()) return layout;
  if (width_of(records.front()) > most_columns)
    throw failure("{} has more than {} columns, which is the limit", head.name, most_columns);

  const HeaderPlace place = find_header(head, sample, hints);
  Records rows = records.subspan(place.first);
  const size_t start = rows.empty() ? records.back().end : rows.front().start;
  layout.preamble = {.titles_end = start, .end = start, .rejects_bad_titles = true};
  if (place.rows > 0 && !rows.empty()) take_header(head, place, hints, rows, layout);
  if (place.first > 0 || (layout.header.empty() && !hints.has_header))
    layout.other_header.assign(records.front().fields.begin(), records.front().fields.end());
  note_header(head, records, place, hints, layout.notes);
  settle_columns(rows, hints, layout);
  return layout;
}

}  // namespace

FoundLayout find_layout(const Head& head, const LayoutHints& hints) {
  if (const std::optional<FieldDirective> directive = find_field_directive(head, hints))
    return layout_under_directive(*directive, hints);
  try {
    return layout_of_table(head, hints);
  } catch (const Error& error) {
    // The wrong encoding may be the cause, and would be the next thing to stop the run.
    const bool is_named = std::string_view(error.what()).find("--encoding") != std::string::npos;
    if (is_named || is_utf8(head.text.substr(0, size_of_first_rows(head.text)))) throw;
    throw Error(error.status(), message("{}\n{}", error.lines(), encoding_advice));
  }
}

}  // namespace mrclean
