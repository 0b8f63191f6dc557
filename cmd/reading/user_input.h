#pragma once

#include <memory>
#include <string_view>

#include "cmd/reading/input_formats.h"
#include "core/data/schema.h"

namespace mrclean {

// The user's own data, in any format of the table. The first input that has rows gives the
// columns, and once the job is planned on those, want() says which of them to fill.
class UserInput final : public Format {
 public:
  UserInput(ReadingOptions options, InputSet& inputs);

  const InputShape& shape() const { return shape_; }
  Schema make_schema() const { return {shape_.names, shape_.is_json, options_.dialect}; }
  // With `loses_unknown`, a key or column that the first rows lack is refused.
  void want(const Schema& schema, bool loses_unknown);

  bool has_first_rows(std::string_view text) const override {
    return format_of(options_, {}).has_first_rows(options_, text);
  }
  std::unique_ptr<Decoder> open(const Head& head) const override {
    const InputFormat& format = format_of(options_, head);
    return format.open(format, options_, head, wanted_);
  }

 private:
  ReadingOptions options_;
  InputShape shape_;
  WantedColumns wanted_;
};

}  // namespace mrclean
