#include "cmd/reading/table_input.h"

#include <algorithm>

#include "cmd/reading/column_union.h"
#include "cmd/reading/partitions.h"
#include "cmd/reading/spellings.h"
#include "formats/delimited/column_kinds.h"
#include "formats/delimited/layout.h"
#include "formats/delimited/table_decoder.h"

namespace mrclean {
namespace {

constexpr size_t npos = std::string::npos;

// A sheet's text is written by SheetLines, whatever the options say of other inputs.
SyntaxOptions syntax_of(const Head& head, const ReadingOptions& options) {
  if (!head.is_sheet) return options.syntax;
  return {
      .separator = ",", .quote = '"', .escapes = Escapes::all, .comment = options.syntax.comment};
}

LayoutHints hints_from(const InputFormat& format, const ReadingOptions& options, const Head& head) {
  return {.syntax = syntax_of(head, options),
          .likely_separator = std::string(format.separator),
          .has_header = options.columns.empty() ? options.header : options.has_header(),
          .width = options.columns.size(),
          .has_remainder = options.has_remainder,
          .pads = options.pads,
          .skipped_lines = options.skip,
          .header_rows = options.header_rows,
          .rows_below = options.skip_below,
          .dialect = options.dialect};
}

std::vector<std::string> names_in(const FoundLayout& table, const ReadingOptions& options) {
  if (!options.columns.empty()) return options.columns;
  std::vector<std::string> names;
  if (table.has_row_names) names.emplace_back();  // R leaves that column without a name
  for (const std::string& name : table.header) {
    names.emplace_back(options.trim ? trim_white_space(name) : name);
  }
  while (names.size() < table.width) names.push_back(fmt::format("c{}", names.size() + 1));
  return names;
}

// Whether what was taken for a later input's header is more likely its first row of data, as in
// the second part of a file that was split by lines.
bool is_header_doubtful(const FoundLayout& table, const InputShape& first, const Nulls& nulls) {
  const auto is_value = [&](const std::string& name) {
    return kind_of_cell(Bytes(name).view(), nulls) >= CellKind::number;
  };
  if (std::ranges::none_of(table.header, is_value)) return false;
  if (first.lacks_header) return true;
  const auto first_names = std::span(first.columns.names).first(first.first_width);
  const std::vector<size_t> places = places_among(table.header, first_names, false);
  const bool shares_name = std::ranges::any_of(places, [](size_t place) { return place != npos; });
  return !table.is_header_evident && !shares_name;
}

// Finds an input's layout. Where its own rows tell too little, it is taken to be like the first.
FoundLayout layout_like(const InputShape& first, LayoutHints hints, const Head& head) {
  hints.is_later_input = head.name != first.input;
  hints.likely_spelling = {first.decimal_mark == ',', are_all_day_first(first.columns)};
  FoundLayout table = find_layout(head, hints);
  const bool is_header_guessed = hints.is_later_input && !hints.has_header.has_value();
  if (!is_header_guessed || !is_header_doubtful(table, first, hints.dialect.nulls)) return table;
  hints.has_header = false;
  return find_layout(head, hints);
}

// Tells `layout` which of the input's `own` columns fills each wanted slot. A slot that none fills
// is left empty, with a note.
void align_columns(const Head& head, const std::vector<std::string>& own,
                   const WantedColumns& wanted, TableLayout& layout,
                   std::vector<std::string>& notes) {
  const std::vector<std::string>& all = wanted.first.columns.names;
  const std::vector<size_t> places = places_among(own, all, false);
  const auto missing = std::ranges::find(places, npos);
  if (wanted.others == OtherColumns::break_schema && missing != places.end()) {
    throw wrong_input("{}: it lacks the schema's column {}", head.name,
                      in_quotes(all[missing - places.begin()]));
  }
  const auto placed_count = std::ssize(places) - std::ranges::count(places, npos);
  if (placed_count < std::ssize(own)) {
    throw failure("{} has columns that were not seen when the run began. Has it changed since?",
                  head.name);
  }
  std::vector<std::string> lacking;
  for (const Column& column : wanted.used) {
    if (column.slot < places.size() && places[column.slot] != npos) {
      layout.picks.push_back({places[column.slot], column.slot});
      continue;
    }
    layout.constants.push_back({column.slot, ""});
    if (!has_partition(head, column.name)) lacking.push_back(column.name);
  }
  if (lacking.empty()) return;
  const bool is_one = lacking.size() == 1;
  notes.push_back(fmt::format("it has no {} {}, which {} left empty", is_one ? "column" : "columns",
                              listed_names(lacking), is_one ? "was" : "were"));
}

// Returns the header's line if that alone shows which columns a table has, and otherwise nothing.
std::string telling_header_text(const FoundLayout& table, const Head& head) {
  const std::string_view text = head.text.substr(0, table.preamble.end);
  const bool is_plain_first_line = table.preamble.titles_end == 0 && !table.has_row_names &&
                                   table.preamble.header_rows.empty() && text.ends_with('\n');
  // A column without a name at the end of a header counts only if the rows use it.
  const std::string_view line = without_line_end(text);
  const std::string& separator = table.syntax.separator;
  const bool ends_without_name =
      line.ends_with(separator) || trim(line).ends_with(separator) || trim(line).ends_with("\"\"");
  return std::string(is_plain_first_line && !ends_without_name ? text : "");
}

// The part of a decoder's layout that does not depend on which columns the job wants.
TableLayout layout_of_rows(const FoundLayout& table, const ReadingOptions& options,
                           const Head& head) {
  TableLayout layout;
  layout.syntax = table.syntax;
  layout.width = std::max<size_t>(table.width, 1);
  if (options.has_remainder) layout.extra = TableLayout::Extra::remainder;
  layout.most_spare = table.spare;
  layout.pads = options.pads || head.is_sheet;
  layout.style = options.field_style();
  if (table.width > 1 || table.is_header_directive) layout.header = table.header_rows;
  layout.is_header_evident = table.is_header_evident;
  layout.is_header_directive = table.is_header_directive;
  layout.may_have_totals = !options.keeps_totals && options.skip_last != 0;
  layout.rows_below_header = options.skip_below.value_or(0);
  // In an export with escapes, bare separators are a row of empty values.
  layout.may_end_in_empty_rows =
      table.width > 1 && !table.syntax.is_spaces() && options.syntax.escapes == Escapes::none;
  return layout;
}

InputShape shape_of(const FoundLayout& table, const InputFormat& format,
                    const ReadingOptions& options, const Head& head) {
  InputColumns columns{names_in(table, options)};
  if (options.columns.empty()) columns.other_names = table.other_header;
  for (size_t i = 0; i < table.holds_times.size(); ++i) {
    if (table.holds_times[i]) columns.holding_times.insert(columns.names[i]);
  }
  add_traits(columns.names, table.spellings, columns);
  const std::string& separator = table.syntax.separator;
  const bool like_csv = separator == "," || separator == ";" || separator == "|" ||
                        (format.separator == "," && separator != "\t");
  const bool lacks_header = options.has_header() && table.width > 0 && table.header.empty();
  return {.columns = std::move(columns),
          .has_names = options.has_header() && !lacks_header,
          .output = like_csv ? "csv" : "tsv",
          .decimal_mark = table.spellings.usual.has_comma ? std::optional(',') : std::nullopt,
          .separator = separator,
          .lacks_header = lacks_header,
          .is_header_evident = table.is_header_evident,
          .header_text = telling_header_text(table, head)};
}

}  // namespace

InputShape table_shape(const InputFormat& format, const ReadingOptions& options, const Head& head) {
  return shape_of(find_layout(head, hints_from(format, options, head)), format, options, head);
}

InputShape later_table_shape(const InputFormat& format, const ReadingOptions& options,
                             const Head& head, const InputShape& first) {
  return shape_of(layout_like(first, hints_from(format, options, head), head), format, options,
                  head);
}

std::unique_ptr<Decoder> open_table(const InputFormat& format, const ReadingOptions& options,
                                    const Head& head, const WantedColumns& wanted) {
  FoundLayout table = layout_like(wanted.first, hints_from(format, options, head), head);
  TableLayout layout = layout_of_rows(table, options, head);
  if (wanted.reads_numbers && !table.spellings.note_on_numbers.empty()) {
    table.notes.push_back(table.spellings.note_on_numbers);
  }

  // A file that was split by lines has its header in the first part alone.
  const bool goes_by_position = table.header.empty() && table.width == wanted.first.first_width;
  std::vector<std::string> own =
      goes_by_position ? wanted.first.columns.names : names_in(table, options);
  if (goes_by_position) own.resize(table.width);
  if (goes_by_position && options.has_header() && !wanted.first.lacks_header) {
    table.notes = {"it has no header, so its columns were taken for those of the first input"};
  }
  if (table.width > 0) align_columns(head, own, wanted, layout, table.notes);
  const std::vector<ColumnTraits>& columns = table.spellings.columns;
  for (TableLayout::Pick& pick : layout.picks) {
    if (pick.column < columns.size()) pick.kind = columns[pick.column].kind;
  }
  // These slots are for JSON, which another input of the job may be.
  if (wanted.unknown_members != no_slot) layout.constants.push_back({wanted.unknown_members, ""});
  for (const InputPlace& place : wanted.places) layout.constants.push_back({place.slot, ""});

  auto decoder = make_table_decoder(std::move(layout));
  decoder->preamble = table.preamble;
  decoder->notes = std::move(table.notes);
  return decoder;
}

}  // namespace mrclean
