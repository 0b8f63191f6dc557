#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/value/field_style.h"
#include "formats/delimited/repeated_header.h"

namespace mrclean {

using JudgeNames = std::function<HeaderMatch(std::span<const std::string_view>)>;

// How to read one delimited input.
struct TableLayout {
  // What to do with fields past the last column.
  enum class Extra : uint8_t { must_be_empty, ignored, remainder };
  // A column that the job uses, and where it goes.
  struct Pick {
    size_t column;
    Slot slot;
    std::optional<FieldKind> kind{};  // if it is not the style's
  };
  // For a slot that this input has no column for. Empty text is an absent field.
  struct Constant {
    Slot slot;
    std::string text;
  };

  Syntax syntax;
  size_t width = 0;
  Extra extra = Extra::must_be_empty;
  size_t most_spare = SIZE_MAX;  // fields past the last column, where those must be empty
  bool pads = false;             // fills a short row with empty fields
  FieldStyle style;
  bool drop_bare_separators = false;
  bool may_have_totals = false;
  size_t rows_below_header = 0;  // that are dropped, and so count above a total in the first row
  bool may_end_in_empty_rows = false;  // of bare separators, as a spreadsheet does
  HeaderRows header;                   // to know it if it comes again
  bool is_header_evident = false;      // so no row of data has its names, in whatever case
  bool is_header_directive = false;    // a comment such as #Fields: a b c
  // Knows a header in other words, as in joined exports of several years. It is asked about rows
  // in which no field begins with a digit, which `digit_column` rules out at a glance.
  JudgeNames judge_names;
  std::optional<size_t> digit_column;
  std::vector<Pick> picks;
  std::vector<Constant> constants;
  bool scalar_only = false;  // for comparing the two paths
};

std::unique_ptr<Decoder> make_table_decoder(TableLayout layout);

}  // namespace mrclean
