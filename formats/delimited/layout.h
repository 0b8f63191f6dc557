#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/value/column_evidence.h"
#include "formats/delimited/repeated_header.h"
#include "formats/delimited/sample.h"

namespace mrclean {

// A header and the rows that are dropped below it must leave some of the first rows to judge by.
inline constexpr size_t most_header_rows = first_row_count / 2;

// What is known of the user's own table before its first rows are seen.
struct LayoutHints {
  SyntaxOptions syntax{};
  std::string likely_separator{};  // what the file's name or --from suggests, if anything
  std::optional<bool> has_header{};
  size_t width = 0;  // 0 if the columns were not named
  bool has_remainder = false;
  bool pads = false;
  std::optional<size_t> skipped_lines{};  // if they are given, no others are titles
  std::optional<size_t> header_rows{};
  std::optional<size_t> rows_below{};  // that stand under the header, and are dropped
  bool is_later_input = false;         // so it may go on where an earlier one ends
  Dialect dialect{};
  UsualSpelling likely_spelling{};
};

// The user's own table, as its first rows show it.
struct FoundLayout {
  Syntax syntax;
  Preamble preamble;
  size_t width = 0;                  // 0 if it has no rows
  size_t spare = 0;                  // empty fields that rows have past that
  std::vector<std::string> header;   // its names; empty if there is none
  HeaderRows header_rows;            // those that are dropped if they come again
  bool is_header_evident = false;    // it has names over columns of values
  bool is_header_directive = false;  // a line such as #Fields: a b c
  bool has_row_names = false;        // so the header lacks the first column
  // The first row, if it was taken for something other than the header.
  std::vector<std::string> other_header;
  std::vector<bool> holds_times;  // for each column
  Spellings spellings;
  std::vector<std::string> notes;  // for the user, on each guess that is not obvious
};

// Throws where two layouts fit, or the header cannot be one.
FoundLayout find_layout(const Head& head, const LayoutHints& hints);

}  // namespace mrclean
