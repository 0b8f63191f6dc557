#include "cmd/reading/user_input.h"

#include <algorithm>

namespace mrclean {

UserInput::UserInput(ReadingOptions options, InputSet& inputs) : options_(std::move(options)) {
  options_.settle();
  inputs.settings().skip_lines = options_.skip.value_or(0);
  inputs.settings().skip_last = options_.skip_last.value_or(0);
  const auto is_table = [&](const Input& input) {
    return format_of(options_, {input.name, ""}).is_table;
  };
  needs_header_ = options_.has_header() && std::ranges::all_of(inputs.list(), is_table);
  const InputFormat& given = format_of(options_);
  shape_ = given.shape(given, options_, {"", Field().text()});
  // Where the options give the columns, no input need be waited for.
  if (given.has_first_rows(options_, "")) return;
  for (size_t i = 0; i < inputs.list().size(); ++i) {
    const Head head = inputs.reader(i).head([&](auto text) { return has_first_rows(text); });
    if (head.text.find_first_not_of(" \t\r\n") != head.text.npos) {
      const InputFormat& format = format_of(options_, head);
      shape_ = format.shape(format, options_, head);
      // JSON may show no keys, as an empty array does.
      if (!shape_.columns.names.empty() || has_first_rows(head.text)) break;
    }
    // A file can be opened again, and there may be very many.
    if (inputs.list()[i].regular && inputs.list()[i].name != "-") inputs.close(i);
  }
}

void UserInput::want(Schema& schema, OtherColumns others) {
  wanted_ = {shape_,
             schema.used_inputs(),
             {},
             schema.used_unknown_members(),
             others,
             std::ranges::count(schema.watch().readings, ValueType::number, &Reading::kind) > 0,
             schema.used_places()};
  for (const Column& column : schema.columns()) wanted_.replaced.push_back(column.name);
}

}  // namespace mrclean
