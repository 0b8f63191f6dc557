#pragma once

#include <string>

#include "core/profile/distribution.h"
#include "core/profile/profile.h"
#include "core/value/type.h"

namespace mrclean {

// A column's values, measured as each type that the column may turn out to have. A batch's values
// are tried as numbers, what is left as times, and the rest is text. The order in which batches
// come does not matter, and nor does how the values are cut into batches.
class Measures {
 public:
  explicit Measures(bool is_for_schema) : is_for_schema_(is_for_schema) {}

  // Notes `count` nulls that are all spelled as the first of them.
  void add_nulls(uint64_t count, const RowPlace& first, std::string_view spelling);
  // `rows` ascend, and none of them is null.
  void add(const WeightedValues& values, Rows rows, const Type& type);
  void merge(const Measures& other);

  const FormatCounts& formats() const { return formats_; }
  // Whether -1 is the only number. Among text, that stands for no value.
  bool has_only_minus_one() const {
    return numbers_.least == Decimal(-1) && numbers_.greatest == Decimal(-1);
  }
  // Fills in the least, the greatest, the histogram and the extremes, by the profile's type.
  void finish(ColumnProfile& profile) const;

 private:
  // Measures lengths and the order of bytes. Returns the rows that are not plain ASCII text without
  // spaces around it.
  RowSelection add_as_written(const WeightedValues& values, Rows rows);
  // Notes mojibake, white space and the like. Returns whether the value still needs a type.
  bool add_unusual(const WeightedValues& values, Row row, const Field& trimmed, const Type& type);
  void add_by_type(const WeightedValues& values, const Field* trimmed, Rows rows, const Type& type);

  // `trimmed` has each value without the white space around it. The first two return the rows that
  // they have taken. Each has a file of its own.
  RowSelection add_numbers(const WeightedValues& values, const Field* trimmed, Rows rows,
                           const Type& type);
  RowSelection add_times(const WeightedValues& values, const Field* trimmed, Rows rows);
  void add_texts(const WeightedValues& values, const Field* trimmed, Rows rows);

  bool is_for_schema_;
  FormatCounts formats_;
  Distribution<std::string> texts_;  // of all values, with a histogram of their lengths
  Distribution<Decimal> numbers_;
  Distribution<Instant> times_;  // of those that read alike with the month or the day first
  Distribution<Instant> month_first_times_;
  Distribution<Instant> day_first_times_;
};

}  // namespace mrclean
