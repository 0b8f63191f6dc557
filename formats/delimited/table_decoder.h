#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/data/decoder.h"
#include "formats/delimited/syntax.h"

namespace mrclean {

// How to read one delimited input.
struct TableLayout {
  // What to do with fields past the last column.
  enum class Extra : uint8_t { must_be_empty, ignored, remainder };
  struct Pick {
    size_t column;
    Slot slot;
  };
  // For a slot that this input has no column for. Empty text is an absent field.
  struct Constant {
    Slot slot;
    std::string text;
  };

  Syntax syntax;
  size_t width = 0;
  Extra extra = Extra::must_be_empty;
  bool trim = false;
  bool drop_bare_separators = false;
  std::vector<std::string> header;  // to know it if it comes again
  std::vector<Pick> picks;
  std::vector<Constant> constants;
  bool scalar_only = false;  // for comparing the two paths
};

std::unique_ptr<Decoder> make_table_decoder(TableLayout layout);

}  // namespace mrclean
