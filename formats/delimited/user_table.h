#pragma once

#include <string>
#include <vector>

#include "core/data/decoder.h"
#include "formats/delimited/sample.h"

namespace mrclean {

// What is known of the user's own table before its first rows are seen.
struct TableHints {
  SyntaxOptions syntax;
  std::string likely_separator;  // what the file's name or --from suggests, if anything
  bool has_header = true;
  size_t width = 0;  // 0 if the columns were not named
  bool has_remainder = false;
  size_t skipped_lines = 0;
};

// The user's own table, as its first rows show it. No row is ever taken for a title.
struct UserTable {
  // Throws if the first row cannot be the header that it is said to be.
  UserTable(const Head& head, const TableHints& hints);

  Syntax syntax;
  size_t width = 0;                 // 0 if it has no rows
  std::vector<std::string> header;  // empty if it has none
  Preamble preamble;
};

}  // namespace mrclean
