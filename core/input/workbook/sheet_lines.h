#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/bytes.h"

namespace mrclean {

// Lays a sheet's cells out as text, which is then read like any other table.
//
// The text is CSV, in which backslashes escape line breaks. So each row is one line, and the lines'
// numbers are those of the sheet's rows. A row without values is a blank line.
//
// A sheet leaves out empty cells, and what it declares of its width cannot be trusted. So the first
// rows are held back until they have shown the width, and each row is then filled up to that.
class SheetLines {
 public:
  // The first `skipped_rows` have no say in the width. Errors call the workbook `name`.
  SheetLines(std::string name, uint64_t skipped_rows)
      : name_(std::move(name)), skipped_rows_(skipped_rows) {}

  // Says that the sheet claims to have no cell left of this column. If the first rows agree, the
  // columns before it are left out, as they are when Excel saves CSV.
  void claim_first_column(size_t column) { margin_ = column; }

  // Rows count from 1, and columns from 0. Returns the text to append the cell's field to. Cells
  // come from left to right, and only those that hold something.
  Bytes& begin_cell(uint64_t row, size_t column) {
    if (!in_line_ || column != next_column_) [[unlikely]] {
      move_to(row, column);
    } else {
      text_.push_back(',');
    }
    next_column_ = column + 1;
    return text_;
  }
  // Throws if the row has grown past the limit of a record.
  void check_size() const;
  void end_row();
  void end_sheet();

  // The size of the whole lines that may be taken.
  size_t ready() const { return ready_ - taken_; }
  size_t take(char* out, size_t size);

 private:
  struct HeldLine {
    size_t start;  // in the text
    size_t end;
    size_t fields;  // with the empty ones before its first cell
  };

  void move_to(uint64_t row, size_t column);
  void release_first_rows();
  void drop_taken();

  std::string name_;
  uint64_t skipped_rows_;
  //   | taken | ready to be taken | held lines | the present line |
  //           ^ taken_            ^ ready_     ^ line_start_
  Bytes text_;
  size_t taken_ = 0;
  size_t ready_ = 0;

  uint64_t lines_ = 0;  // that have ended
  bool in_line_ = false;
  size_t line_start_ = 0;
  size_t next_column_ = 0;

  bool is_settled_ = false;  // the first rows have shown the width, and have been released
  std::vector<HeldLine> held_;
  size_t margin_ = 0;      // the columns that are left out
  size_t end_column_ = 0;  // past the table's last
};

// Throws if a row of `size` bytes, in the workbook `name`, is past the limit of a record.
void check_row_size(size_t size, const std::string& name);

// Such as "B7".
std::string cell_name(uint64_t row, size_t column);

}  // namespace mrclean
