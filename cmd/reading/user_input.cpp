#include "cmd/reading/user_input.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <set>

#include "cmd/reading/column_union.h"
#include "cmd/reading/partitions.h"
#include "cmd/reading/spellings.h"
#include "cmd/reading/table_input.h"
#include "core/input/survey.h"

namespace mrclean {
namespace {

// The source has taken off one byte-order mark. Saving a file again as UTF-8 may have added more.
Head without_byte_order_marks(Head head) {
  while (head.text.starts_with(utf8_mark)) head.text.remove_prefix(utf8_mark.size());
  return head;
}

// Whether text begins with the very header of the first input, and so has the same columns.
bool begins_with_header_of(const InputShape& first, std::string_view text) {
  return !first.header_text.empty() && text.starts_with(first.header_text);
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
  const std::optional<size_t> first = find_shape(inputs);
  shape_.first_width = shape_.columns.names.size();
  if (first && options_.columns.empty() && shape_.first_width > 0) {
    add_later_columns(inputs, *first);
  }
  // An input with another header may be of another kind altogether.
  shape_.columns.may_vary =
      !inputs.representative_inputs.empty() ||
      (inputs.list().size() > 1 && may_spell_otherwise(shape_, options_.dialect));
  own_column_count_ = shape_.columns.names.size();
  add_partition_columns(inputs.list(), shape_.columns);
}

// Takes the shape from the first input that has any rows, and returns its index if there is one.
std::optional<size_t> UserInput::find_shape(InputSet& inputs) {
  const InputFormat& given = format_of(options_);
  shape_ = given.shape(given, options_, {"", Field().text()});
  // Where the options give the columns, no input need be waited for.
  if (given.has_first_rows(options_, "")) return std::nullopt;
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
      if (!shape_.columns.names.empty() || has_first_rows(head.text)) return i;
    }
    // A file can be opened again, and there may be very many.
    if (inputs.list()[i].can_reopen()) inputs.close(i);
  }
  return std::nullopt;
}

void UserInput::add_later_columns(InputSet& inputs, size_t first) {
  std::vector<size_t> later(inputs.list().size() - first - 1);
  std::iota(later.begin(), later.end(), first + 1);
  if (later.empty()) return;
  // Most folders hold files of one kind, which their first line shows.
  const auto is_enough = [&](std::string_view text) {
    return begins_with_header_of(shape_, text) || has_first_rows(text);
  };
  ColumnUnion all;
  const auto add_input = [&](size_t index, const Head& whole) {
    const Head head = without_byte_order_marks(whole);
    if (begins_with_header_of(shape_, head.text)) return;
    const InputFormat& format = format_of(options_, head);
    InputShape shape = format.is_table ? later_table_shape(format, options_, head, shape_)
                                       : format.shape(format, options_, head);
    shape.input = head.name;
    all.add(index, std::move(shape));
  };
  survey_heads(inputs, inputs.only_inputs_to_survey.value_or(later), is_enough, add_input);
  all.widen(shape_, options_);
  inputs.representative_inputs = all.representative_inputs();
}

void UserInput::note_partial_columns(std::vector<std::string>& notes) const {
  std::set<std::string_view> used;
  for (const Column& column : wanted_.used) used.insert(column.name);
  std::vector<std::string> names;
  std::ranges::copy_if(shape_.partial_names, std::back_inserter(names),
                       [&](const std::string& name) { return used.contains(name); });
  if (names.empty()) return;
  notes.insert(notes.begin(), fmt::format("some inputs lack {}", listed_names(names)));
}

std::unique_ptr<Decoder> UserInput::open(const Head& head) const {
  const Head bare = without_byte_order_marks(head);
  const InputFormat& format = format_of(options_, bare);
  // Any JSON record may turn out to have a key that is named like a folder's column.
  const WantedColumns& read = format.name == "jsonl" ? wanted_ : wanted_of_files_;
  std::unique_ptr<Decoder> decoder = format.open(format, options_, bare, read);
  if (head.name == shape_.input) note_partial_columns(decoder->notes);
  decoder->preamble.marks = head.text.size() - bare.text.size();
  return with_partitions(std::move(decoder), head, wanted_, read.first.columns.names.size(),
                         options_.field_style());
}

void UserInput::want(Schema& schema, OtherColumns others) {
  const auto& readings = schema.audit().readings;
  wanted_ = {.first = shape_,
             .used = schema.used_inputs(),
             .replaced = {},
             .unknown_members = schema.used_unknown_members(),
             .others = others,
             .reads_numbers = std::ranges::count(readings, ValueType::number, &Reading::kind) > 0,
             .places = schema.used_places(),
             .objections = schema.late_key_objections()};
  for (const Column& column : schema.columns()) wanted_.replaced.push_back(column.name);
  wanted_of_files_ = without_partition_columns(wanted_, own_column_count_);
}

}  // namespace mrclean
