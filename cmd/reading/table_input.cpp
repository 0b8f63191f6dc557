#include "cmd/reading/table_input.h"

#include <algorithm>
#include <map>

#include "cmd/reading/partitions.h"
#include "cmd/reading/spellings.h"
#include "core/data/names.h"
#include "formats/delimited/column_kinds.h"
#include "formats/delimited/layout.h"
#include "formats/delimited/task_table.h"

namespace mrclean {
namespace {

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
  std::vector<std::string> names(table.has_row_names ? 1 : 0);
  for (const std::string& name : table.header)
    names.emplace_back(options.trim ? trim_white_space(name) : name);
  while (names.size() < table.width) names.push_back(fmt::format("c{}", names.size() + 1));
  return names;
}

// Where an input's own rows tell too little, it is like the first.
FoundLayout layout_like(const InputShape& first, LayoutHints hints, const Head& head) {
  hints.is_later_input = head.name != first.input;
  hints.likely_spelling = {first.decimal_mark == ',', are_all_day_first(first.columns)};
  FoundLayout table = find_layout(head, hints);
  const auto is_value = [&](const std::string& name) {
    return kind_of_cell(Bytes(name).view(), hints.dialect.nulls) >= CellKind::number;
  };
  if (!first.lacks_header || std::ranges::none_of(table.header, is_value)) return table;
  hints.has_header = false;
  return find_layout(head, hints);
}

// For each of the first input's columns, its place among these, or npos. Columns of one name pair
// off in order, and those that are left may then differ in case or spaces.
std::vector<size_t> places_among(const std::vector<std::string>& own,
                                 const std::vector<std::string>& first,
                                 std::vector<std::string>& others) {
  std::vector<size_t> places(first.size(), std::string::npos);
  std::vector<bool> is_placed(own.size());
  for (const bool is_loose : {false, true}) {
    const auto key = [&](const std::string& name) { return is_loose ? loose_name(name) : name; };
    std::multimap<std::string, size_t> unplaced;
    for (size_t column = 0; column < own.size(); ++column) {
      if (!is_placed[column]) unplaced.emplace(key(own[column]), column);
    }
    for (size_t slot = 0; slot < first.size() && !unplaced.empty(); ++slot) {
      const auto match = unplaced.lower_bound(key(first[slot]));
      if (places[slot] != std::string::npos || match == unplaced.end() ||
          match->first != key(first[slot]))
        continue;
      is_placed[places[slot] = unplaced.extract(match).mapped()] = true;
    }
  }
  for (size_t column = 0; column < own.size(); ++column) {
    if (!is_placed[column]) others.push_back(own[column]);
  }
  return places;
}

void align_columns(const Head& head, const std::vector<std::string>& own,
                   const WantedColumns& wanted, TableLayout& layout,
                   std::vector<std::string>& notes) {
  const std::string_view input = head.name;
  std::vector<std::string> others;
  const std::vector<size_t> places = places_among(own, wanted.first.columns.names, others);
  if (wanted.others == OtherColumns::break_schema) {
    const auto missing = std::ranges::find(places, std::string::npos);
    if (!others.empty())
      throw wrong_input("{}: its column {} is not in the schema", input, in_quotes(others.front()));
    if (missing != places.end())
      throw wrong_input("{}: it lacks the schema's column {}", input,
                        in_quotes(wanted.first.columns.names[missing - places.begin()]));
  }
  if (!others.empty() &&
      (wanted.others == OtherColumns::would_be_lost || others.size() == own.size())) {
    throw usage_error(
        "{}: its column {} is not in the first input, and would be lost. Choose columns with "
        "--select, or name them by position with --header --columns.",
        input, in_quotes(others.front()));
  }
  std::map<std::string, std::string_view> others_by_key;
  for (const std::string& other : others) others_by_key.emplace(name_key(other), other);
  for (const Column& column : wanted.used) {
    if (column.slot < places.size() && places[column.slot] != std::string::npos) {
      layout.picks.push_back({places[column.slot], column.slot});
      continue;
    }
    if (const auto respelled = others_by_key.find(name_key(column.name));
        respelled != others_by_key.end()) {
      throw usage_error(
          "{}: it has {} where the first input has {}. Name the columns by position "
          "with --header --columns.",
          input, in_quotes(respelled->second), in_quotes(column.name));
    }
    layout.constants.push_back({column.slot, ""});
    if (has_partition(head, column.name)) continue;
    notes.push_back(
        fmt::format("it has no column {}, which was left empty", in_quotes(column.name)));
  }
}

}  // namespace

InputShape table_shape(const InputFormat& format, const ReadingOptions& options, const Head& head) {
  const FoundLayout table = find_layout(head, hints_from(format, options, head));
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
  return {std::move(columns),
          options.has_header() && !lacks_header,
          like_csv ? "csv" : "tsv",
          table.spellings.usual.has_comma ? std::optional(',') : std::nullopt,
          separator,
          lacks_header};
}

std::unique_ptr<Decoder> open_table(const InputFormat& format, const ReadingOptions& options,
                                    const Head& head, const WantedColumns& wanted) {
  FoundLayout table = layout_like(wanted.first, hints_from(format, options, head), head);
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
  layout.may_have_totals = options.skip_last != 0;
  // In an export with escapes, bare separators are a row of empty values.
  layout.may_end_in_empty_rows =
      table.width > 1 && !table.syntax.is_spaces() && options.syntax.escapes == Escapes::none;
  if (wanted.reads_numbers && !table.spellings.note_on_numbers.empty())
    table.notes.push_back(table.spellings.note_on_numbers);

  // A file that was split by lines has its header in the first part alone.
  const std::vector<std::string>& first_names = wanted.first.columns.names;
  const bool goes_by_position = table.header.empty() && table.width == first_names.size();
  if (goes_by_position && options.has_header() && !wanted.first.lacks_header)
    table.notes = {"it has no header, so its columns were taken for those of the first input"};
  if (table.width > 0)
    align_columns(head, goes_by_position ? first_names : names_in(table, options), wanted, layout,
                  table.notes);
  const std::vector<ColumnTraits>& columns = table.spellings.columns;
  for (TableLayout::Pick& pick : layout.picks) {
    if (pick.column < columns.size()) pick.kind = columns[pick.column].kind;
  }
  if (wanted.unknown_members != no_slot) layout.constants.push_back({wanted.unknown_members, ""});
  for (const InputPlace& place : wanted.places) layout.constants.push_back({place.slot, ""});

  auto decoder = make_table_decoder(std::move(layout));
  decoder->preamble = table.preamble;
  decoder->notes = std::move(table.notes);
  return decoder;
}

}  // namespace mrclean
