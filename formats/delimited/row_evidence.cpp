#include "formats/delimited/row_evidence.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "formats/delimited/separator.h"

namespace mrclean {
namespace {

using Record = Sample::Record;

std::optional<int64_t> whole_number(std::string_view cell) {
  cell = trim(cell);
  int32_t number = 0;
  const auto [end, error] = std::from_chars(cell.begin(), cell.end(), number);
  if (error != std::errc() || end != cell.end()) return std::nullopt;
  return number;
}

// The row's whole numbers in those columns. Empty if any of the cells is something else.
std::vector<int64_t> whole_numbers(const Record& row, std::span<const size_t> columns) {
  std::vector<int64_t> numbers;
  for (const size_t column : columns) {
    const auto number =
        column < row.fields.size() ? whole_number(row.fields[column]) : std::nullopt;
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

// The distance between neighbours, if it is the same for all. Otherwise 0.
int64_t even_step(std::span<const int64_t> numbers) {
  if (numbers.size() < 2) return 0;
  const int64_t step = numbers[1] - numbers[0];
  const auto is_uneven = [&](int64_t left, int64_t right) { return right - left != step; };
  return std::ranges::adjacent_find(numbers, is_uneven) == numbers.end() ? step : 0;
}

// A short run may be chance, unless it is how programs number columns.
bool is_numbering(std::span<const int64_t> numbers) {
  constexpr size_t shortest_plain_run = 3;
  constexpr size_t shortest_other_run = 5;
  const int64_t step = even_step(numbers);
  if (step <= 0) return false;
  const bool is_plain = step == 1 && (numbers[0] == 0 || numbers[0] == 1);
  return numbers.size() >= (is_plain ? shortest_plain_run : shortest_other_run);
}

}  // namespace

RowEvidence::RowEvidence(const Sample& sample, const LayoutHints& hints)
    : syntax_(sample.syntax()),
      rows_(sample.records()),
      hints_(hints),
      width_(hints.width > 0 && !hints.has_remainder ? hints.width : usual_width(rows_)) {}

size_t RowEvidence::line_of(size_t row) const {
  return hints_.skipped_lines.value_or(0) + rows_[row].line + 1;
}

RowRole RowEvidence::role(size_t row) const {
  if (is_remark(row)) return RowRole::title;
  if (width_ > 1 && !has_table_width(row)) return RowRole::title;
  const RowRole within = role_in_table(row);
  return width_ > 1 && within != RowRole::data && is_mostly_empty(row) ? RowRole::title : within;
}

RowRole RowEvidence::role_in_table(size_t row) const {
  const ColumnKinds& kinds = kinds_below(row);
  if (kinds.is_like_data(rows_[row])) return counts_up(row) ? RowRole::names : RowRole::data;
  return kinds.count_names(rows_[row]) > 0 ? RowRole::names : RowRole::names_or_data;
}

// A # may also begin a name or a value, as in #id or #FF0000.
bool RowEvidence::is_remark(size_t row) const {
  if (!rows_[row].is_hash_line) return false;
  const std::string_view first = rows_[row].fields.front();
  if (width_ == 1) return first.starts_with("# ");
  return first.starts_with("# ") || first.starts_with("##") || !fills_table(row) || is_prose(row);
}

bool RowEvidence::is_mostly_empty(size_t row) const {
  size_t used = 0;
  for (const Record& each : rows_.subspan(row)) {
    if (each.fields.size() == width_) used = std::max(used, each.filled);
  }
  const size_t filled = count_filled(row);
  return filled == 0 || 2 * filled < used || (filled == 1 && rows_[row].filled < used);
}

// Either the header or the rows may end in fields that are empty.
bool RowEvidence::has_table_width(size_t row) const {
  const Record& record = rows_[row];
  const size_t count = record.fields.size();
  if (count >= width_) return record.filled <= width_ || hints_.pads || hints_.has_remainder;
  if (record.bad_quote && count + record.separators_past_bad_quote == width_) return true;
  const auto below = rows_.subspan(row + 1);
  const auto is_within = [&](const Record& each) { return each.filled <= count; };
  return !below.empty() && is_within(below.front()) && below.front().filled > 0 &&
         std::ranges::count_if(below, is_within) * 2 > std::ssize(below);
}

bool RowEvidence::fills_table(size_t row) const {
  return has_table_width(row) && 2 * count_filled(row) > width_;
}

bool RowEvidence::follows_gap(size_t row) const {
  return rows_[row - 1].filled == 0 || rows_[row - 1].end != rows_[row].start;
}

bool RowEvidence::has_width_of_later_rows(size_t row) const {
  const size_t count = rows_[row].fields.size();
  if (count == 1 || count == width_) return false;
  const auto table = std::ranges::find_if(
      rows_.subspan(row), [&](const Record& each) { return each.fields.size() == width_; });
  return std::any_of(table, rows_.end(),
                     [&](const Record& each) { return each.fields.size() == count; });
}

bool RowEvidence::is_prose(size_t row) const {
  const auto begins_with_space = [](std::string_view cell) { return cell.starts_with(' '); };
  return syntax_.is_spaces() || std::ranges::any_of(rows_[row].fields, begins_with_space);
}

size_t RowEvidence::count_filled(size_t row) const {
  const auto& fields = rows_[row].fields;
  const auto blanks = static_cast<size_t>(std::ranges::count_if(fields, is_blank));
  return fields.size() - blanks + rows_[row].separators_past_bad_quote;
}

size_t RowEvidence::count_cells(size_t row, CellKind kind) const {
  const auto is_of_kind = [&](std::string_view cell) {
    return kind_of_cell(cell, nulls()) == kind;
  };
  return static_cast<size_t>(std::ranges::count_if(rows_[row].fields, is_of_kind));
}

bool RowEvidence::has_number_or_time(size_t row) const {
  return std::ranges::any_of(rows_[row].fields, [&](std::string_view cell) {
    return kind_of_cell(cell, nulls()) >= CellKind::number;
  });
}

bool RowEvidence::has_only_text(size_t row) const {
  return std::ranges::all_of(rows_[row].fields, [&](std::string_view cell) {
    return kind_of_cell(cell, nulls()) <= CellKind::text;
  });
}

bool RowEvidence::counts_up(size_t row) const {
  std::vector<size_t> columns;
  for (size_t column = 0; column < rows_[row].fields.size(); ++column) {
    if (kind_of_cell(rows_[row].fields[column], nulls()) >= CellKind::number)
      columns.push_back(column);
  }
  const std::vector<int64_t> names = whole_numbers(rows_[row], columns);
  if (!is_numbering(names)) return false;

  const auto below = rows_.subspan(row + 1);
  const auto is_among_names = [&](int64_t number) {
    return number >= names.front() && number <= names.back();
  };
  size_t counting_rows = 0;
  bool has_other_numbers = false;
  bool numbers_its_rows = below.size() > 1;
  int64_t next_row_number = names.front();
  for (const Record& each : below) {
    if (each.fields == rows_[row].fields) continue;
    const std::vector<int64_t> numbers = whole_numbers(each, columns);
    counting_rows += even_step(numbers) > 0;
    has_other_numbers |= numbers.empty() || !std::ranges::all_of(numbers, is_among_names);
    ++next_row_number;
    numbers_its_rows &= whole_numbers(each, {columns.data(), 1}) == std::vector{next_row_number};
  }
  return has_other_numbers && !numbers_its_rows && 2 * counting_rows < below.size();
}

const ColumnKinds& RowEvidence::kinds_below(size_t row) const {
  return kinds_below_.try_emplace(row, rows_.subspan(row + 1), width_, nulls()).first->second;
}

bool RowEvidence::is_used_below(size_t row, size_t column) const {
  return std::ranges::any_of(rows_.subspan(row + 1), [&](const Record& each) {
    return column < each.fields.size() && !is_blank(each.fields[column]);
  });
}

}  // namespace mrclean
