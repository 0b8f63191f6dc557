#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "formats/delimited/column_kinds.h"
#include "formats/delimited/layout.h"

namespace mrclean {

// What a row seems to be, beside the rows below it. In a table that is all text, nothing tells
// names from data.
enum class RowRole : uint8_t { title, names, data, names_or_data };

// What each of a table's first rows shows of itself. It decides nothing: header.h does that.
// Rows are given by their index in the sample. The sample and the hints must outlive it.
class RowEvidence {
 public:
  RowEvidence(const Sample& sample, const LayoutHints& hints);

  const Syntax& syntax() const { return syntax_; }
  const Nulls& nulls() const { return hints_.dialect.nulls; }
  std::span<const Sample::Record> rows() const { return rows_; }
  // The number of fields that the table's rows have.
  size_t width() const { return width_; }
  // As messages show it: from 1, and with the lines that --skip has dropped.
  size_t line_of(size_t row) const;

  RowRole role(size_t row) const;
  // The role of a row that is known to be no title.
  RowRole role_in_table(size_t row) const;

  // The shape of the row.
  bool has_table_width(size_t row) const;
  bool fills_table(size_t row) const;
  bool follows_gap(size_t row) const;
  // Whether it has another width than the table, and rows of that width go on within the table.
  bool has_width_of_later_rows(size_t row) const;
  // Whether its separators read as punctuation, since spaces follow them and not those of the
  // table.
  bool is_prose(size_t row) const;

  // The cells of the row.
  size_t count_filled(size_t row) const;
  size_t count_cells(size_t row, CellKind kind) const;
  bool has_number_or_time(size_t row) const;
  bool has_only_text(size_t row) const;
  // Whether its numbers count up, as in 0,1,2, and are unlike those below.
  bool counts_up(size_t row) const;

  // The columns below the row. The reference lives as long as the evidence.
  const ColumnKinds& kinds_below(size_t row) const;
  bool is_used_below(size_t row, size_t column) const;

 private:
  bool is_remark(size_t row) const;
  bool is_mostly_empty(size_t row) const;

  const Syntax& syntax_;
  std::span<const Sample::Record> rows_;
  const LayoutHints& hints_;
  size_t width_;
  mutable std::map<size_t, ColumnKinds> kinds_below_;
};

}  // namespace mrclean
