#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/delimited/sample.h"

namespace mrclean {

// What is known of the user's own table before its first rows are seen.
struct LayoutHints {
  SyntaxOptions syntax{};
  std::string likely_separator{};  // what the file's name or --from suggests, if anything
  std::optional<bool> has_header{};
  size_t width = 0;  // 0 if the columns were not named
  bool has_remainder = false;
  bool pads = false;
  std::optional<size_t> skipped_lines{};  // if they are given, no others are titles
  Dialect dialect{};
  char likely_decimal_mark = '.';
};

// The user's own table, as its first rows show it.
struct FoundLayout {
  Syntax syntax;
  Preamble preamble;
  size_t width = 0;                 // 0 if it has no rows
  size_t spare = 0;                 // empty fields that rows have past that
  std::vector<std::string> header;  // as it is written; empty if there is none
  bool has_row_names = false;       // so the header lacks the first column
  // The first row, if it was taken for something other than the header.
  std::vector<std::string> other_header;
  std::vector<bool> holds_times;  // for each column
  std::optional<char> decimal_mark;
  std::vector<std::string> notes;  // on all that is not obvious
  std::string note_on_numbers;     // for a job that reads some
};

// Throws where two layouts fit, or the header cannot be one.
FoundLayout find_layout(const Head& head, const LayoutHints& hints);

}  // namespace mrclean
