#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/arena.h"

// The rules of delimited text, in plain code. row_index.h is the vector path for the usual lines.
namespace mrclean {

inline constexpr size_t quoted_field_limit = size_t{1} << 20;

enum class Quoting : uint8_t { none, within_line, across_lines };

struct Syntax {
  std::string separator = "\t";  // one character; a space stands for any run of spaces and tabs
  Quoting quoting = Quoting::across_lines;

  bool is_tab() const { return separator == "\t"; }
  bool is_spaces() const { return separator == " "; }
  std::string name() const;
};

struct SplitRecord {
  struct Cell {
    std::string_view text;
    const char* start;  // in the raw record, at the quote if it has one
  };

  std::string_view raw;
  size_t line_breaks = 0;  // within quoted fields
  bool bad_quote = false;  // then the last cell is the rest of the line, from that quote on
  std::vector<Cell> cells;

  size_t size() const { return cells.size(); }
  std::string_view operator[](size_t index) const { return cells[index].text; }
};

// Takes the first record off padded `text`. Cells are views of the text or of `arena`.
void split_record(std::string_view& text, const Syntax& syntax, Arena& arena, SplitRecord& record);

// Of padded text that begins at a record and ends at a line end: the size of the records that no
// later text can change.
size_t size_of_whole_records(std::string_view lines, const Syntax& syntax);
// Of padded text that begins anywhere and ends at a line end: a late offset at which a record
// surely begins, or npos.
size_t find_record_start(std::string_view lines, const Syntax& syntax);

}  // namespace mrclean
