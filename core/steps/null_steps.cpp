#include <re2/re2.h>

#include "core/base/error.h"
#include "core/data/names.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

struct FillTarget {
  Slot from;
  Slot to;
  FieldKind kind;
};

// Whether a computed value could have been written so.
bool is_written_as(ValueType type, std::string_view text) {
  Arena arena;
  Number number;
  Time time;
  number.null =
      type != ValueType::number || parse_decimal(text, '.', number.value) != NumberStatus::ok;
  time.null = type != ValueType::time || !parse_time(text, {}, time.value);
  if (type == ValueType::boolean) return text == "true" || text == "false";
  return !text.empty() &&
         (to_field(number, arena).text() == text || to_field(time, arena).text() == text);
}

bool is_json_number(std::string_view text) {
  static const RE2 number(R"(-?(0|[1-9]\d*)(\.\d+)?)");
  return RE2::FullMatch({text.data(), text.size()}, number);
}

FieldKind kind_of_filling(std::string_view text, ValueType type, const Schema& schema) {
  if (type == ValueType::number || (schema.is_json() && is_json_number(text)))
    return FieldKind::computed;
  if (type == ValueType::boolean || (schema.is_json() && is_written_as(ValueType::boolean, text)))
    return FieldKind::literal;
  // The user may well write a point, whatever mark the input was found to have.
  const Dialect dialect = schema.type(type).dialect();
  return dialect.is_mark_given || text.find(',') != text.npos ? dialect.text_kind()
                                                              : FieldKind::text;
}

}  // namespace

std::unique_ptr<Step> make_require(std::string_view argument, Schema& schema) {
  return make_step([slots = schema.find_all(argument)](Batch& batch) {
    for (const Slot slot : slots) {
      const Field* fields = batch.text(slot);
      const Type& type = batch.type(slot);
      batch.sift([&](Row row) {
        return Verdict{type.is_null(fields[row]) ? Reason::null : Reason::none, slot};
      });
    }
  });
}

std::unique_ptr<Step> make_fill(std::string_view argument, Schema& schema) {
  const size_t equals = find_outside_backquotes(argument, '=');
  if (equals == std::string_view::npos) {
    throw usage_error("{} gives no value to fill in; write column=VALUE", in_quotes(argument));
  }
  const std::string_view value = argument.substr(equals + 1);
  std::vector<FillTarget> targets;
  for (const Column& column : schema.find_columns(argument.substr(0, equals))) {
    const ValueType type = schema.type_of(column.slot).kind();
    const ValueType filled = is_written_as(type, value) ? type : ValueType::field;
    targets.push_back(
        {column.slot, schema.replace(column, filled), kind_of_filling(value, filled, schema)});
    schema.inherit(targets.back().to, schema.type_of(column.slot));
    schema.added_bytes(targets.back().to) = value.size();
  }
  return make_step([targets = std::move(targets), text = Bytes(value)](Batch& batch) {
    for (const FillTarget& target : targets) {
      const Field filling(text.view(), target.kind);
      const Type& type = batch.type(target.from);
      const Field* from = batch.text(target.from);
      Field* to = batch.column(target.to);
      for (const Row row : batch.rows()) to[row] = type.is_null(from[row]) ? filling : from[row];
    }
  });
}

}  // namespace mrclean
