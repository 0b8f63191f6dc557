#include "cmd/reading/user_input.h"

namespace mrclean {

UserInput::UserInput(ReadingOptions options, InputSet& inputs) : options_(std::move(options)) {
  options_.settle();
  inputs.settings().skip_lines = options_.skip;
  const InputFormat& given = format_of(options_, {});
  shape_ = given.shape(given, options_, {"", Field().text()});
  // Where the options give the columns, no input need be waited for.
  if (given.has_first_rows(options_, "")) return;
  for (size_t i = 0; i < inputs.list().size(); ++i) {
    const Head head = inputs.reader(i).head([&](auto text) { return has_first_rows(text); });
    if (head.text.find_first_not_of(" \t\r\n") == head.text.npos) continue;
    const InputFormat& format = format_of(options_, head);
    shape_ = format.shape(format, options_, head);
    // JSON may show no keys, as an empty array does.
    if (!shape_.names.empty() || has_first_rows(head.text)) break;
  }
}

void UserInput::want(const Schema& schema, bool loses_unknown) {
  wanted_ = {shape_.names, schema.used_inputs(), {}, schema.used_unknown_members(), loses_unknown};
  for (const Column& column : schema.columns()) wanted_.replaced.push_back(column.name);
}

}  // namespace mrclean
