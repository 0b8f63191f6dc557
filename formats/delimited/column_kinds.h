#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "formats/delimited/sample.h"

namespace mrclean {

// What a cell looks like. A `figure` is some other thing that no column is named: $5, 10:30, 4/Jan.
enum class CellKind : uint8_t { null, text, figure, number, time };

// A stand-in for a value, such as ? or NaN, is null here: it says nothing of its column. The text
// is padded.
CellKind kind_of_cell(std::string_view text, const Nulls& nulls);

bool is_year(std::string_view text);

// What nearly all values of each column look like in some rows, and so how another row stands to
// them.
class ColumnKinds {
 public:
  // Only the rows that have `width` fields count. The nulls must outlive it.
  ColumnKinds(std::span<const Sample::Record> rows, size_t width, const Nulls& nulls);

  // Answers for one column, and so spares the survey of the others.
  static bool holds_times(std::span<const Sample::Record> rows, size_t width, size_t column,
                          const Nulls& nulls);

  CellKind operator[](size_t column) const { return columns_[column].kind; }
  // A typed column is one that is neither text nor empty.
  size_t typed_count() const { return typed_count_; }

  // Whether the column is typed, and the cell is unlike its values.
  bool is_name(std::string_view cell, size_t column) const;
  // How many typed columns `row` has a name over, if its first field stands over column `first`.
  size_t count_names(const Sample::Record& row, size_t first = 0) const;
  // Whether the row has a number over each column of numbers, and a time over each column of times.
  bool is_like_data(const Sample::Record& row) const;

 private:
  struct Column {
    CellKind kind = CellKind::null;
    bool has_only_years = true;
    bool often_has_text = false;
  };

  static Column survey(std::span<const Sample::Record> rows, size_t width, size_t column,
                       const Nulls& nulls);

  const Nulls* nulls_;
  std::vector<Column> columns_;
  size_t typed_count_ = 0;
};

}  // namespace mrclean
