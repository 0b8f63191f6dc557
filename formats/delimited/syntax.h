#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/vector/kernels.h"
#include "core/data/decoder.h"

namespace mrclean {

// The rules of delimited text, in plain code. row_index.h is the vector path for the usual lines.

enum class Quoting : uint8_t { none, within_line, across_lines };

// What a backslash escapes.
enum class Escapes : uint8_t {
  none,
  quotes,  // a quote or itself, and only within quotes, as Spark writes CSV
  all,     // the next byte, or it begins a code such as \t, as databases write text
};

inline constexpr std::string_view hive_separator = "\x01";
inline constexpr std::string_view null_mark = "\\N";  // under Escapes::all

struct Syntax {
  std::string separator = "\t";  // a space stands for any run of spaces and tabs
  Quoting quoting = Quoting::across_lines;
  char quote = '"';
  Escapes escapes = Escapes::none;
  bool has_text_formulas = false;  // Excel's ="007"
  bool skips_space = false;        // one after each separator
  bool is_cr_data = false;         // unless an LF follows
  std::string comment{};           // what such a line begins with, if there are any

  bool is_tab() const { return separator == "\t"; }
  bool is_spaces() const { return separator == " "; }
  std::string name() const;

  bool is_comment(std::string_view text) const {
    return !comment.empty() && text.starts_with(comment);
  }
  // The size of the line end that begins `text`, or 0.
  size_t line_end_size(std::string_view text) const {
    if (text.empty() || !is_line_end(text.front())) return 0;
    if (text.starts_with("\r\n")) return 2;
    return text.front() == '\n' || !is_cr_data || text.size() == 1 ? 1 : 0;
  }
  uint64_t count_lines(std::string_view padded) const {
    return is_cr_data ? count_bytes(padded, '\n', '\n') : count_line_ends(padded);
  }
};

struct SplitRecord {
  struct Cell {
    std::string_view text;
    const char* start;  // in the raw record, at the quote if it has one
  };

  size_t most_cells = most_columns + 1;  // any more are only counted

  std::string_view raw{};
  std::vector<Cell> cells{};
  size_t count = 0;
  size_t filled_count = 0;  // without the cells at the end that hold only white space
  size_t line_breaks = 0;   // within fields
  bool is_comment = false;
  bool bad_quote = false;   // then the last cell is the rest of the line, from that quote on
  bool bad_escape = false;  // a code such as \377 has left text that is not UTF-8
  bool ran_out = false;     // more text might yet close a quote

  std::string_view operator[](size_t index) const { return cells[index].text; }
};

// Takes the first record off padded `text`. Cells are views of the text or of `arena`.
void split_record(std::string_view& text, const Syntax& syntax, Arena& arena, SplitRecord& record);

// Finds the first quote that is neither doubled nor escaped in the text that follows an opening
// one, or else returns npos. `closes` says whether that ends the field, as it must.
size_t find_lone_quote(std::string_view text, const Syntax& syntax, bool& closes);

// The inside of a quoted field with each doubled quote made one. It is a view of it or of `arena`.
std::string_view without_doubled_quotes(std::string_view inside, char quote, Arena& arena);

// A field's text without its escapes. Within quotes, a doubled quote is one too. It is a view of
// the padded text or of `arena`.
std::string_view unescaped(std::string_view text, bool is_quoted, const Syntax& syntax,
                           Arena& arena);

}  // namespace mrclean
