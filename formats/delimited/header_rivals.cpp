#include "formats/delimited/header_rivals.h"

#include <algorithm>
#include <array>

#include "core/base/characters.h"

namespace mrclean {
namespace {

using Record = Sample::Record;
using Records = std::span<const Record>;

constexpr size_t fewest_rows_of_table = 3;

std::string_view cell_at(const Record& row, size_t column) {
  return column < row.fields.size() ? trim(row.fields[column]) : std::string_view();
}

// Tables among the titles

// The rows from `first` on that no gap parts from it, before `end`.
Records block_from(const RowEvidence& evidence, size_t first, size_t end) {
  const Records rows = evidence.rows().subspan(first, end - first);
  return {rows.begin(), std::ranges::find(rows, 0U, &Record::filled)};
}

// A spreadsheet fills a narrow table up to the width of the widest.
bool begins_wide_table(const RowEvidence& evidence, Records block) {
  const Record& top = block.front();
  const Records rows = block.subspan(1);
  const ColumnKinds kinds(rows, top.fields.size(), evidence.nulls());
  const bool has_types = kinds.typed_count() > 0;
  const auto is_row = [&](const Record& row) {
    return row.fields.size() == top.fields.size() &&
           (has_types ? kinds.is_like_data(row) : row.filled == top.filled);
  };
  // Three columns of text could be settings, with their values and units.
  constexpr size_t fewest_columns_of_text = 4;
  const bool may_begin = has_types ? kinds.count_names(top) > 0 || kinds.is_like_data(top)
                                   : top.filled >= fewest_columns_of_text;
  return may_begin &&
         std::cmp_greater_equal(std::ranges::count_if(rows, is_row), fewest_rows_of_table);
}

// As in Account;DE12 or Owner:;Eva.
bool is_label_and_value(const Record& row) {
  const std::string_view value = cell_at(row, 1);
  const bool is_like_iban = value.size() >= 4 && is_letter(value[0]) && is_letter(value[1]) &&
                            is_digit(value[2]) && is_digit(value[3]);
  return is_like_iban || cell_at(row, 0).ends_with(':');
}

// Pairs of a label and a value have two columns too, but their values are of several kinds.
bool begins_narrow_table(const RowEvidence& evidence, Records block) {
  constexpr size_t most_balances = 6;
  const auto is_other = [](const Record& row) { return row.filled > 2; };
  block = {block.begin(), std::ranges::find_if(block, is_other)};
  if (is_label_and_value(block.front()) && block.size() <= most_balances) return false;
  for (const size_t column : {0, 1}) {
    std::vector<CellKind> kinds;
    for (const Record& row : block) {
      const CellKind kind =
          row.filled < 2 ? CellKind::null : kind_of_cell(row.fields[column], evidence.nulls());
      const bool is_name = &row == block.data() && kind < CellKind::number;
      if (kind != CellKind::null && !is_name) kinds.push_back(kind);
    }
    if (kinds.size() >= fewest_rows_of_table && kinds[0] >= CellKind::number &&
        std::ranges::count(kinds, kinds[0]) == std::ssize(kinds))
      return true;
  }
  return false;
}

// Rows under the header

// As in (kg), [m/s], °C or float.
bool is_unit_or_type(std::string_view cell) {
  constexpr auto words = std::to_array<std::string_view>(
      {"%",    "kg",   "mg",  "km",  "cm",  "mm",  "ml",      "ms",    "m/s",    "km/h",
       "degc", "degf", "hpa", "kwh", "ppm", "eur", "usd",     "gbp",   "$",      "€",
       "£",    "int",  "sec", "yrs", "lbs", "mph", "integer", "float", "double", "numeric"});
  const auto is_word = [&](std::string_view word) {
    return std::ranges::equal(cell, word, {}, to_lower);
  };
  return (cell.starts_with('(') && cell.ends_with(')')) ||
         (cell.starts_with('[') && cell.ends_with(']')) || cell.starts_with("°") ||
         std::ranges::any_of(words, is_word);
}

// The first column may lack a name in any table, as an index does.
bool leaves_columns_unnamed(const RowEvidence& evidence, size_t header) {
  for (size_t column = 1; column < evidence.width(); ++column) {
    if (cell_at(evidence.rows()[header], column).empty() && evidence.is_used_below(header, column))
      return true;
  }
  return false;
}

// In q1,q2,q1,q2 only a row above could tell the columns apart. The first column has no say in
// that, since titles stand over it.
bool lacks_own_name(const Record& header, size_t column) {
  const std::string_view name = cell_at(header, column);
  const auto is_same = [&](std::string_view other) { return trim(other) == name; };
  return name.empty() || (column > 0 && std::ranges::count_if(header.fields, is_same) > 1);
}

// The first row below the header that has a value, or the end of the rows if none is near.
size_t find_first_value(const RowEvidence& evidence, size_t header, bool may_years_be_names) {
  constexpr size_t most_text_rows = 10;
  const Records rows = evidence.rows();
  const size_t end = std::min(rows.size(), header + most_text_rows + 2);
  const auto is_value = [&](std::string_view cell) {
    return kind_of_cell(cell, evidence.nulls()) >= CellKind::number &&
           !(may_years_be_names && is_year(cell));
  };
  for (size_t row = header + 1; row < end; ++row) {
    if (std::ranges::any_of(rows[row].fields, is_value)) return row;
  }
  for (size_t row = header + 1; row < end; ++row) {
    if (evidence.count_cells(row, CellKind::figure) > 0) return row;
  }
  return rows.size();
}

// What tells one row under the header from a row of data with bad values.
struct TextRowSigns {
  size_t names = 0;  // over columns of values
  bool has_value = false;
  bool has_unit = false;
  bool has_hole = false;  // in a column of which all the data has a cell
};

TextRowSigns signs_of(const RowEvidence& evidence, size_t row, size_t data) {
  const Records rows = evidence.rows();
  const ColumnKinds& kinds = evidence.kinds_below(data - 1);
  TextRowSigns signs;
  for (size_t column = 0; column < evidence.width(); ++column) {
    const std::string_view cell = cell_at(rows[row], column);
    if (cell.empty()) {
      const auto lacks_cell = [&](const Record& each) { return cell_at(each, column).empty(); };
      signs.has_hole |=
          kinds[column] != CellKind::number && std::ranges::none_of(rows.subspan(data), lacks_cell);
      continue;
    }
    if (kinds[column] <= CellKind::text) continue;
    if (!kinds.is_name(cell, column)) {
      signs.has_value |= kind_of_cell(cell, evidence.nulls()) >= CellKind::number;
      continue;
    }
    // A word that other rows have there too, such as "absent", is data.
    const auto shares_word = [&](const Record& each) {
      return cell_at(each, column) == cell && each.fields != rows[row].fields;
    };
    if (std::ranges::any_of(rows.subspan(row + 1), shares_word)) continue;
    ++signs.names;
    signs.has_unit |= is_unit_or_type(cell);
  }
  return signs;
}

}  // namespace

std::optional<size_t> find_table_among(const RowEvidence& evidence, size_t start, size_t end) {
  const Records rows = evidence.rows();
  for (size_t row = start; row < end; ++row) {
    const size_t columns = rows[row].filled;
    if (columns < 2 || rows[row].is_hash_line) continue;
    const Records block = block_from(evidence, row, end);
    const bool begins_block =
        row == start || evidence.follows_gap(row) || rows[row - 1].filled != 2;
    const bool is_table =
        columns == 2 ? begins_block && begins_narrow_table(evidence, block)
                     : evidence.count_filled(row) == columns && begins_wide_table(evidence, block);
    if (is_table) return row;
  }
  return std::nullopt;
}

// Pairs such as "Account,DE1" may be as wide as the table. Then a later row has a name over each
// column, and stands after a gap or several short rows that are not data.
std::optional<LaterHeader> find_later_header(const RowEvidence& evidence, size_t first) {
  constexpr size_t most_titles = 50;
  constexpr size_t most_pairs_like_data = 7;
  const Records rows = evidence.rows();
  const size_t width = evidence.width();
  for (size_t row = first + 1; row + 1 < rows.size() && row <= most_titles; ++row) {
    if (rows[row].fields.size() != width || rows[row].fields == rows[first].fields ||
        !evidence.has_only_text(row) || !evidence.has_number_or_time(row + 1) ||
        evidence.count_cells(row, CellKind::text) < width)
      continue;
    const ColumnKinds& kinds = evidence.kinds_below(row);
    if (!kinds.is_like_data(rows[row + 1])) continue;

    const Records above = rows.subspan(first, row - first);
    const auto is_like_data = [&](const Record& each) { return kinds.is_like_data(each); };
    if (std::ranges::any_of(above, is_like_data)) {
      if (width == 2 && evidence.follows_gap(row) && above.size() <= most_pairs_like_data)
        return LaterHeader{row, true};
      break;
    }
    // Whole rows of text over rows of values may be one table, as they stand.
    bool begins_like_title = evidence.count_filled(first) < width;
    for (size_t pair = first; width == 2 && pair < row; ++pair)
      begins_like_title |= !evidence.has_only_text(pair);
    if (evidence.follows_gap(row) ||
        (begins_like_title && above.size() > 1 && kinds.typed_count() > 1))
      return LaterHeader{row, false};
    break;
  }
  return std::nullopt;
}

size_t count_possible_upper_rows(const RowEvidence& evidence, size_t start, size_t header) {
  size_t top = header;
  // A cell that stands alone at the left is a title.
  while (top > start && !evidence.follows_gap(top) && evidence.has_table_width(top - 1) &&
         evidence.rows()[top - 1].filled > 1 && !evidence.rows()[top - 1].is_hash_line)
    --top;
  return header - top;
}

size_t count_naming_upper_rows(const RowEvidence& evidence, size_t start, size_t header) {
  const Records rows = evidence.rows();
  for (size_t count = count_possible_upper_rows(evidence, start, header); count > 0; --count) {
    for (size_t column = 0; column < evidence.width(); ++column) {
      if (cell_at(rows[header - count], column).empty()) continue;
      if (lacks_own_name(rows[header], column) && evidence.is_used_below(header, column))
        return count;
    }
  }
  return 0;
}

size_t count_text_rows(const RowEvidence& evidence, size_t header) {
  const Records rows = evidence.rows();
  const bool is_header_partial = leaves_columns_unnamed(evidence, header);
  const size_t data = find_first_value(evidence, header, is_header_partial);
  if (data == rows.size()) return 0;

  size_t count = 0;
  for (size_t row = header + 1; row < data; ++row) {
    if (rows[row].filled == 0) continue;
    if (rows[row].fields == rows[header].fields || !evidence.has_table_width(row)) break;
    const TextRowSigns signs = signs_of(evidence, row, data);
    if (signs.names == 0 || signs.has_value) break;
    // One word among numbers is more often a bad value, unless something else speaks for a name.
    const bool has_several = signs.names > 1 && rows.size() - data >= data - header;
    const bool is_supported = signs.has_unit || signs.has_hole || is_header_partial || count > 0;
    if (!has_several && !is_supported) break;
    count = row - header;
  }
  return count;
}

}  // namespace mrclean
