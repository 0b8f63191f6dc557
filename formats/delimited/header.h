#pragma once

#include "formats/delimited/layout.h"

namespace mrclean {

// Which of a table's first rows are titles, and whether a header follows them.
struct HeaderPlace {
  size_t first = 0;            // the header's top row, or else the first row of data
  size_t rows = 1;             // of the header; 0 if there is none
  bool has_row_names = false;  // the header lacks the first column, as R writes it
  bool is_evident = false;     // it has names over columns of values
  bool counts_up = false;      // its names are numbers such as 0,1,2
};

// Throws where two readings of the first rows fit.
HeaderPlace find_header(const Head& head, const Sample& sample, const LayoutHints& hints);

}  // namespace mrclean
