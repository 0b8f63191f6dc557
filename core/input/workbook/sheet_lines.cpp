#include "core/input/workbook/sheet_lines.h"

#include <algorithm>

#include "core/data/decoder.h"
#include "core/input/workbook/xml_reader.h"

namespace mrclean {
namespace {

// This is more than the rows that settle a table's layout, so that all of those are of one width.
constexpr size_t most_held_rows = 2 * first_row_count;
// Excel has only this many rows. Some libraries write more, but none leaves a gap as long.
constexpr uint64_t longest_gap = uint64_t{1} << 20;

void append_repeated(Bytes& text, size_t count, char byte) {
  text.end_at(std::fill_n(text.room(count), count, byte));
}

}  // namespace

void check_row_size(size_t size, const std::string& name) {
  if (size <= record_limit) return;
  throw failure("{} has a row that is longer than the limit of {} MiB", name, record_limit >> 20);
}

std::string cell_name(uint64_t row, size_t column) {
  constexpr size_t letters = 26;
  std::string name = std::to_string(row);
  for (size_t rest = column + 1; rest > 0; rest = (rest - 1) / letters) {
    name.insert(name.begin(), static_cast<char>('A' + (rest - 1) % letters));
  }
  return name;
}

// Writes the line ends and commas that lead up to a cell which does not just follow the last one.
void SheetLines::move_to(uint64_t row, size_t column) {
  const size_t first_column = is_settled_ ? margin_ : 0;
  const size_t first_free_column = in_line_ ? next_column_ : first_column;
  if (column < first_free_column || row > lines_ + longest_gap) {
    throw damaged_workbook(name_,
                           fmt::format("its cell {} is out of place", cell_name(row, column)));
  }
  if (in_line_) return append_repeated(text_, column - next_column_ + 1, ',');

  // Some programs repeat a row's number. Such a row just follows the one before it.
  const uint64_t blank_lines = std::max(row - 1, lines_) - lines_;
  append_repeated(text_, blank_lines, '\n');
  lines_ += blank_lines;
  in_line_ = true;
  line_start_ = text_.size();
  if (!is_settled_ && lines_ >= skipped_rows_) margin_ = std::min(margin_, column);
  append_repeated(text_, column - first_column, ',');
}

void SheetLines::check_size() const { check_row_size(text_.size() - line_start_, name_); }

void SheetLines::end_row() {
  if (!in_line_) return;
  in_line_ = false;
  ++lines_;
  const bool is_held = !is_settled_ && lines_ > skipped_rows_;
  if (is_held) {
    held_.push_back({line_start_, text_.size(), next_column_});
    end_column_ = std::max(end_column_, next_column_);
  } else if (next_column_ < end_column_) {
    append_repeated(text_, end_column_ - next_column_, ',');
  }
  text_.push_back('\n');
  if (!is_held) {
    ready_ = text_.size();
  } else if (held_.size() == most_held_rows || text_.size() - ready_ >= first_rows_size) {
    release_first_rows();
  }
  line_start_ = text_.size();
}

// Writes the held lines anew, without the margin and filled up to the table's width.
void SheetLines::release_first_rows() {
  assert(!in_line_ && !is_settled_);
  const Bytes unfilled = std::exchange(text_, {});
  size_t copied = 0;
  for (const HeldLine& line : held_) {
    text_.append(unfilled.view().substr(copied, line.start - copied));
    const size_t start = line.start + margin_;
    text_.append(unfilled.view().substr(start, line.end - start));
    append_repeated(text_, end_column_ - line.fields, ',');
    copied = line.end;
  }
  text_.append(unfilled.view().substr(copied));
  ready_ = text_.size();
  line_start_ = ready_;
  held_ = {};
  is_settled_ = true;
}

void SheetLines::end_sheet() {
  end_row();
  if (!is_settled_) release_first_rows();
}

size_t SheetLines::take(char* out, size_t size) {
  const size_t count = text_.view().substr(0, ready_).copy(out, size, taken_);
  taken_ += count;
  // Waiting until most of the text is taken keeps the cost of moving the rest in proportion.
  if (taken_ > text_.size() - taken_) drop_taken();
  return count;
}

void SheetLines::drop_taken() {
  assert(taken_ <= ready_ && ready_ <= line_start_);
  std::copy(text_.data() + taken_, text_.data() + text_.size(), text_.data());
  text_.resize(text_.size() - taken_);
  for (HeldLine& line : held_) {
    line.start -= taken_;
    line.end -= taken_;
  }
  line_start_ -= taken_;
  ready_ -= taken_;
  taken_ = 0;
}

}  // namespace mrclean
