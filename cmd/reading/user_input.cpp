#include "cmd/reading/user_input.h"

#include <algorithm>

#include "cmd/reading/partitions.h"

namespace mrclean {
namespace {

// The source has taken off one. Saving a file again as UTF-8 may have added more.
Head without_byte_order_marks(Head head) {
  while (head.text.starts_with(utf8_mark)) head.text.remove_prefix(utf8_mark.size());
  return head;
}

}  // namespace

UserInput::UserInput(ReadingOptions options, InputSet& inputs) : options_(std::move(options)) {
  options_.settle();
  inputs.settings().skip_lines = options_.skip.value_or(0);
  inputs.settings().skip_last = options_.skip_last.value_or(0);
  inputs.settings().sheets = {options_.sheet, options_.dialect.decimal_mark};
  const auto is_table = [&](const Input& input) {
    return format_of(options_, {input.name, ""}).is_table;
  };
  needs_header_ = options_.has_header() && std::ranges::all_of(inputs.list(), is_table);
  find_shape(inputs);
  own_column_count_ = shape_.columns.names.size();
  add_partition_columns(inputs.list(), shape_.columns);
}

void UserInput::find_shape(InputSet& inputs) {
  const InputFormat& given = format_of(options_);
  shape_ = given.shape(given, options_, {"", Field().text()});
  // Where the options give the columns, no input need be waited for.
  if (given.has_first_rows(options_, "")) return;
  for (size_t i = 0; i < inputs.list().size(); ++i) {
    const Head head = without_byte_order_marks(
        inputs.reader(i).head([&](auto text) { return has_first_rows(text); }));
    if (!options_.sheet.empty() && !head.is_sheet && inputs.list().size() == 1) {
      throw usage_error("{} is no workbook; leave out --sheet", head.name);
    }
    if (head.text.find_first_not_of(" \t\r\n") != head.text.npos) {
      const InputFormat& format = format_of(options_, head);
      shape_ = format.shape(format, options_, head);
      shape_.input = head.name;
      // JSON may show no keys, as an empty array does.
      if (!shape_.columns.names.empty() || has_first_rows(head.text)) break;
    }
    // A file can be opened again, and there may be very many.
    if (inputs.list()[i].regular && inputs.list()[i].name != "-") inputs.close(i);
  }
}

std::unique_ptr<Decoder> UserInput::open(const Head& head) const {
  const Head bare = without_byte_order_marks(head);
  const InputFormat& format = format_of(options_, bare);
  // Any JSON record may turn out to have a key that is named like a folder's column.
  const WantedColumns& read = format.name == "jsonl" ? wanted_ : wanted_of_files_;
  std::unique_ptr<Decoder> decoder = format.open(format, options_, bare, read);
  decoder->preamble.marks = head.text.size() - bare.text.size();
  return with_partitions(std::move(decoder), head, wanted_, read.first.columns.names.size(),
                         options_.field_style().kind);
}

void UserInput::want(Schema& schema, OtherColumns others) {
  wanted_ = {shape_,
             schema.used_inputs(),
             {},
             schema.used_unknown_members(),
             others,
             std::ranges::count(schema.watch().readings, ValueType::number, &Reading::kind) > 0,
             schema.used_places()};
  wanted_.objections = schema.late_key_objections();
  for (const Column& column : schema.columns()) wanted_.replaced.push_back(column.name);
  wanted_of_files_ = without_partition_columns(wanted_, own_column_count_);
}

}  // namespace mrclean
