#include "formats/delimited/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "core/base/error.h"
#include "formats/delimited/column_kinds.h"
#include "formats/delimited/separator.h"

namespace mrclean {
namespace {

using Record = Sample::Record;

size_t filled_count(const Record& record) {
  return record.fields.size() - static_cast<size_t>(std::ranges::count_if(record.fields, is_blank));
}

class HeaderSearch {
 public:
  HeaderSearch(const Head& head, const Sample& sample, const LayoutHints& hints)
      : head_(head),
        syntax_(sample.syntax()),
        records_(sample.records()),
        hints_(hints),
        width_(hints.width > 0 && !hints.has_remainder ? hints.width : usual_width(records_)) {}

  HeaderPlace find() const {
    const size_t start = hints_.skipped_lines || declared_separator(head_.text).empty() ? 0 : 1;
    size_t first = start;
    while (!hints_.skipped_lines && first < records_.size() && is_title(first)) ++first;
    if (first == records_.size()) return {start};
    if (!hints_.skipped_lines && width_ > 1) first = past_titles_of_full_width(first);

    const ColumnKinds kinds = kinds_below(first);
    const bool is_data = kinds.is_like_data(records_[first]);
    const bool has_names = !is_data && kinds.count_names(records_[first]) > 0;
    if (first > start && (has_names || !has_rows_like(start))) refuse_table_among(start, first);
    if (is_data) return header_above(start, first, kinds);
    if (has_names) return {first, true, false, doubt_on_second_row(first)};
    const auto is_plain_title = [&](const Record& row) {
      return row.filled == 0 || row.is_hash_line();
    };
    if (first > start && (is_full_hash_line(first - 1) || has_rows_like(start)))
      return {has_rows_like(start) ? start : first - 1};
    if (!std::ranges::all_of(records_.subspan(start, first - start), is_plain_title))
      fail(start, first, "could be titles, or begin with the header");
    return {first};
  }

 private:
  bool is_full_hash_line(size_t index) const {
    return records_[index].is_hash_line() && has_table_width(index) &&
           !records_[index].fields.front().starts_with("# ");
  }
  size_t line_of(size_t index) const {
    return hints_.skipped_lines.value_or(0) + records_[index].line + 1;
  }
  ColumnKinds kinds_below(size_t index) const {
    return {records_.subspan(index + 1), width_, hints_.dialect.nulls};
  }

  bool follows_gap(size_t index) const {
    return records_[index - 1].filled == 0 || records_[index - 1].end != records_[index].start;
  }

  // Either the header or the rows may end in fields that are empty.
  bool has_table_width(size_t index) const {
    const Record& record = records_[index];
    const size_t count = record.fields.size();
    if (count >= width_) return record.filled <= width_ || hints_.pads || hints_.has_remainder;
    const auto below = records_.subspan(index + 1);
    const auto is_within = [&](const Record& row) { return row.filled <= count; };
    return !below.empty() && is_within(below.front()) && below.front().filled > 0 &&
           std::ranges::count_if(below, is_within) * 2 > std::ssize(below);
  }

  bool is_title(size_t index) const {
    const Record& record = records_[index];
    if (width_ == 1) return record.fields.front().starts_with("# ");
    if (record.is_hash_line() || !has_table_width(index)) return true;
    size_t used = 0;
    for (const Record& row : records_.subspan(index))
      used = std::max(used, row.fields.size() == width_ ? row.filled : 0);
    const size_t filled = filled_count(record);
    const bool is_mostly_empty =
        2 * filled < used || (filled == 1 && record.filled < used) || filled == 0;
    return is_mostly_empty && !kinds_below(index).is_like_data(record);
  }

  // Whether the first row is the header of a table that has many rows of another width.
  bool has_rows_like(size_t index) const {
    const size_t count = records_[index].fields.size();
    const auto table = std::ranges::find_if(
        records_.subspan(index), [&](const Record& row) { return row.fields.size() == width_; });
    return count > 1 && count != width_ &&
           std::any_of(table, records_.end(),
                       [&](const Record& row) { return row.fields.size() == count; });
  }

  // Whether the row is a header over three rows or more, before `end`. A spreadsheet fills a narrow
  // table up to the width of the widest.
  bool begins_table(size_t index, size_t end) const {
    const Record& names = records_[index];
    if (names.filled < 3 || filled_count(names) < names.filled || names.is_hash_line())
      return false;
    auto rows = records_.subspan(index + 1, end - index - 1);
    rows = {rows.begin(), std::ranges::find(rows, 0U, &Record::filled)};
    const ColumnKinds kinds(rows, names.fields.size(), hints_.dialect.nulls);
    const bool has_types = kinds.typed_count() > 0;
    const auto is_row = [&](const Record& row) {
      return row.fields.size() == names.fields.size() &&
             (has_types ? kinds.is_like_data(row) : row.filled == names.filled);
    };
    // Three columns of text could be settings, with their values and units.
    return (has_types ? kinds.count_names(names) > 0 : names.filled > 3) &&
           std::ranges::count_if(rows, is_row) >= 3;
  }

  void refuse_table_among(size_t start, size_t first) const {
    for (size_t index = start; index < first; ++index) {
      if (!begins_table(index, first)) continue;
      throw wrong_input(
          "{}: one table seems to begin at line {}, and another at line {}.\n"
          "Give --skip {} to read from the first, or --skip {} to read from the second.",
          head_.name, line_of(index), line_of(first), line_of(index) - 1, line_of(first) - 1);
    }
  }

  // Pairs such as "Account,DE1" may be as wide as the table. Then a later row has a name over each
  // column that is not text, and stands after a gap or several short rows that are not data.
  size_t past_titles_of_full_width(size_t first) const {
    constexpr size_t most_titles = 50;
    if (kinds_below(first).is_like_data(records_[first])) return first;
    size_t found = first;
    for (size_t index = first + 1; index + 1 < records_.size() && index <= most_titles; ++index) {
      const Record& row = records_[index];
      const auto is_text = [&](std::string_view cell) {
        return kind_of_cell(cell, hints_.dialect.nulls) == CellKind::text;
      };
      if (row.fields.size() != width_ || row.fields == records_[first].fields ||
          !std::ranges::all_of(row.fields, is_text))
        continue;
      const ColumnKinds kinds = kinds_below(index);
      if (kinds.typed_count() == 0 || !kinds.is_like_data(records_[index + 1])) continue;
      const auto above = records_.subspan(first, index - first);
      const auto data_above = std::ranges::count_if(
          above, [&](const Record& each) { return kinds.is_like_data(each); });
      const bool begins_like_title = width_ == 2 || filled_count(records_[first]) < width_;
      if (data_above == 0 && (follows_gap(index) ||
                              (begins_like_title && above.size() > 1 && kinds.typed_count() > 1)))
        found = index;
      if (data_above > 0 && width_ == 2 && follows_gap(index) && above.size() < 8)
        fail(first, index, "could be titles, or the start of the table");
      break;
    }
    return found;
  }

  bool has_row_names(size_t first, const ColumnKinds& kinds) const {
    const Record& names = records_[first - 1];
    if (names.fields.size() + 1 != width_ || kinds.count_names(names, 1) == 0) return false;
    // A header that has lost a separator is one short too. R would have quoted row names that are
    // times.
    if (kinds[0] == CellKind::time && head_.text[records_[first].start] != syntax_.quote)
      return false;
    std::set<std::string_view> seen;
    return std::ranges::all_of(records_.subspan(first), [&](const Record& row) {
      return seen.insert(row.fields.front()).second;
    });
  }

  // The row at `first` is like those below it, so the header is the row above, or there is none.
  HeaderPlace header_above(size_t start, size_t first, const ColumnKinds& kinds) const {
    if (first == start) return {first, hints_.has_header.has_value()};
    const Record& above = records_[first - 1];
    const bool is_near = !follows_gap(first);
    const bool has_names =
        filled_count(above) > 1 && std::ranges::all_of(above.fields, [&](std::string_view cell) {
          return kind_of_cell(cell, hints_.dialect.nulls) <= CellKind::text;
        });
    if (has_table_width(first - 1) && kinds.count_names(above) > 0 &&
        (has_names || (is_near && filled_count(above) > 1)))
      return {first - 1};
    if (has_rows_like(start)) return {start};
    const size_t rows_start = records_[first].start;
    const bool may_be_one_column =
        above.fields.size() == 1 && width_ == 2 && syntax_.separator == "," &&
        are_commas_decimal(head_.text.substr(rows_start, records_.back().end - rows_start));
    if (is_near && !above.is_hash_line()) {
      if (!may_be_one_column && has_row_names(first, kinds)) return {first - 1, true, true};
      if (has_names || may_be_one_column)
        fail(start, first, "could be titles, or end with a header that does not fit the rows");
    }
    return hints_.has_header ? HeaderPlace{first - 1} : HeaderPlace{first, false};
  }

  std::string doubt_on_second_row(size_t header) const {
    if (header + 3 >= records_.size() || records_[header + 1].fields == records_[header].fields)
      return {};
    const ColumnKinds kinds = kinds_below(header + 1);
    if (kinds.typed_count() < 2 || kinds.count_names(records_[header + 1]) < kinds.typed_count())
      return {};
    return fmt::format(
        "line {} looks like a second row of names, but was read as data. To pass over both, give "
        "--skip {} and --columns.",
        line_of(header + 1), line_of(header + 1));
  }

  [[noreturn]] void fail(size_t start, size_t first, std::string_view doubt) const {
    const size_t count = records_[start].fields.size();
    throw wrong_input(
        "{}:{}: the first row has {}, and most rows have {}, separated by {}. The lines above line "
        "{} {}.\n"
        "If the table begins at line {}, give --skip {}. If the first row is the header, give "
        "--header --skip {}{}. {}",
        head_.name, line_of(start), count == 1 ? "one field" : fmt::format("{} fields", count),
        width_, syntax_.name(), line_of(first), doubt, line_of(first), line_of(first) - 1,
        line_of(start) - 1, count > width_ ? ", and --pad for the short rows" : "",
        count == 1 ? "If each line is one field, give --from lines."
                   : "To name the columns, give --columns.");
  }

  const Head& head_;
  const Syntax& syntax_;
  std::span<const Record> records_;
  const LayoutHints& hints_;
  size_t width_;
};

}  // namespace

HeaderPlace find_header(const Head& head, const Sample& sample, const LayoutHints& hints) {
  if (hints.has_header == false)
    return {hints.skipped_lines || declared_separator(head.text).empty() ? 0U : 1U, false};
  return HeaderSearch(head, sample, hints).find();
}

}  // namespace mrclean
