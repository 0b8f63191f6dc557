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
  std::optional<CodeColumn> codes;
};

struct RequiredColumn {
  Slot slot;
  std::optional<CodeColumn> codes;
};

// Whether the text is exactly how a computed value of that type would be written.
bool is_written_as(ValueType type, std::string_view text) {
  Arena arena;
  if (type == ValueType::number) {
    Number number{{}, false};
    return parse_decimal(text, '.', number.value) == NumberStatus::ok &&
           to_field(number, arena).text() == text;
  }
  if (type == ValueType::time) {
    Time time{{}, false};
    return parse_time(text, {}, time.value) && to_field(time, arena).text() == text;
  }
  return type == ValueType::boolean && (text == "true" || text == "false");
}

bool is_json_number(std::string_view text) {
  static const RE2 number(R"(-?(0|[1-9]\d*)(\.\d+)?)");
  return RE2::FullMatch({text.data(), text.size()}, number);
}

FieldKind kind_of_filling(std::string_view text, ValueType type, const Type& column,
                          const Schema& schema) {
  if (type == ValueType::number || (schema.is_json() && is_json_number(text)))
    return FieldKind::computed;
  if (type == ValueType::boolean || (schema.is_json() && is_written_as(ValueType::boolean, text)))
    return FieldKind::literal;
  // The filling is spelled as its column is, but a point alone is always a decimal point.
  const FieldKind usual = column.traits().kind;
  if (usual == FieldKind::day_first_text) return usual;
  if (text.find(',') == text.npos) return FieldKind::text;
  return usual == FieldKind::comma_text ? usual : schema.type(type).dialect().text_kind();
}

}  // namespace

std::unique_ptr<Step> make_require(std::string_view argument, Schema& schema) {
  std::vector<RequiredColumn> required;
  for (const auto& [name, slot] : schema.find_columns(argument))
    required.push_back({slot, schema.audit().audit_codes(name, schema.type_of(slot))});
  return make_step([required = std::move(required)](Batch& batch) {
    for (const RequiredColumn& column : required) {
      const Slot slot = column.slot;
      const Field* fields = batch.text(slot);
      if (column.codes) column.codes->count(fields, batch.rows(), batch);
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
    const Type source = schema.type_of(column.slot);
    const ValueType type = source.kind();
    const ValueType filled = is_written_as(type, value) ? type : ValueType::field;
    targets.push_back({column.slot, schema.replace(column, filled),
                       kind_of_filling(value, filled, source, schema),
                       schema.audit().audit_codes(column.name, source)});
    schema.inherit(targets.back().to, source);
    schema.added_bytes(targets.back().to) = value.size();
  }
  return make_step([targets = std::move(targets), text = Bytes(value)](Batch& batch) {
    for (const FillTarget& target : targets) {
      const Field filling(text.view(), target.kind);
      const Type& type = batch.type(target.from);
      const Field* from = batch.text(target.from);
      if (target.codes) target.codes->count(from, batch.rows(), batch);
      Field* to = batch.column(target.to);
      for (const Row row : batch.rows()) to[row] = type.is_null(from[row]) ? filling : from[row];
    }
  });
}

}  // namespace mrclean
