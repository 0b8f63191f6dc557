#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/value/column_traits.h"
#include "core/value/type.h"

// Each column of an input has its own decimal mark and order of dates. Its first values give their
// evidence, and settle_spellings decides. That is a guess, behind which all values are still
// counted as they are read: see Reading.
namespace mrclean {

// For each way in which a number may fit the two marks, a value that does so, or else nothing.
struct MarkEvidence {
  std::string only_point;
  std::string only_comma;
  std::string open_point;  // such as 48.137
  std::string open_comma;  // such as 2,288

  void add(std::string_view number, std::string_view value);
  void add(const MarkEvidence& other);
  bool tells() const { return !only_point.empty() || !only_comma.empty(); }
  bool tells_comma() const { return only_point.empty() && !only_comma.empty(); }
};

struct ColumnEvidence {
  size_t values = 0;
  size_t codes = 0;
  size_t figures = 0;  // values that are mostly digits
  size_t slashed_dates = 0;
  bool has_month_first = false;  // a date that fits only so
  bool has_day_first = false;    // one that fits only so, and has a year of four digits
  bool has_list = false;         // such as 4,6,7
  MarkEvidence numbers;
  MarkEvidence amounts;  // such as 12,50 €

  // The text is padded.
  void add(std::string_view text, const Nulls& nulls);
};

// How readily a decimal comma is guessed.
enum class CommaGuess : uint8_t {
  never,        // between commas, where "4,6" may be a list
  own_column,   // only a column that shows it is read so
  whole_input,  // between semicolons, where it is to be expected
};

// What an input's columns point to between them, and so what one that tells nothing is taken for.
struct UsualSpelling {
  bool has_comma = false;
  bool is_day_first = false;
};

struct Spellings {
  std::vector<ColumnTraits> columns;
  UsualSpelling usual;
  std::string note_on_numbers;  // for a job that reads some
};

// The options in `dialect` come first. `likely` holds where none of the columns tells.
Spellings settle_spellings(std::span<const ColumnEvidence> columns, const Dialect& dialect,
                           CommaGuess guess, UsualSpelling likely);

}  // namespace mrclean
