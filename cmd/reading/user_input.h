#pragma once

#include <memory>
#include <string_view>

#include "cmd/reading/input_formats.h"
#include "cmd/reading/spellings.h"

namespace mrclean {

// The user's own data, in any format of the table. The constructor looks at all the inputs for
// their columns. Once the job has been planned on those, want() says which of them to fill. Only
// then may open() be called.
class UserInput final : public Format {
 public:
  UserInput(ReadingOptions options, InputSet& inputs);

  const InputShape& shape() const { return shape_; }
  Schema make_schema() const { return Schema(shape_.columns, dialect()); }
  // The dialect of the options, with the decimal mark that the first input has shown.
  Dialect dialect() const {
    Dialect dialect = options_.dialect;
    dialect.decimal_mark = shape_.decimal_mark.value_or(dialect.decimal_mark);
    dialect.is_comma_day_first = dialect.decimal_mark == ',' && are_all_day_first(shape_.columns);
    return dialect;
  }
  void want(Schema& schema, OtherColumns others);
  // Whether even a table of no rows would have a line.
  bool needs_header() const { return needs_header_; }

  bool has_first_rows(std::string_view text) const override {
    return format_of(options_).has_first_rows(options_, text);
  }
  std::unique_ptr<Decoder> open(const Head& head) const override;

 private:
  std::optional<size_t> find_shape(InputSet& inputs);
  void add_later_columns(InputSet& inputs, size_t first);
  void note_partial_columns(std::vector<std::string>& notes) const;

  ReadingOptions options_;
  InputShape shape_;
  size_t own_column_count_ = 0;  // the shape's further columns are given by Hive's folders
  WantedColumns wanted_;
  WantedColumns wanted_of_files_;  // without those further columns
  bool needs_header_ = false;
};

}  // namespace mrclean
