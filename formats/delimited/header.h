#pragma once

#include <string>

#include "formats/delimited/layout.h"

namespace mrclean {

// Which of a table's first rows are titles, and whether a header follows them.
struct HeaderPlace {
  size_t first = 0;  // the header, or else the first row of data
  bool is_header = true;
  bool has_row_names = false;  // the header lacks the first column, as R writes it
  std::string doubt{};         // for a note
};

// Throws where nothing tells a title from a header.
HeaderPlace find_header(const Head& head, const Sample& sample, const LayoutHints& hints);

}  // namespace mrclean
