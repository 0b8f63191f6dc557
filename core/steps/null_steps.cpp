#include <array>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/names.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

struct FillTarget {
  Slot from;
  Slot to;
  FieldKind kind;
};

// Whether a computed number could have been written so.
bool is_plain_number(std::string_view text) {
  Decimal number;
  std::array<char, Decimal::longest_text> plain;
  return parse_decimal(text, '.', number) == NumberStatus::ok &&
         text == std::string_view(plain.data(), write_decimal(plain.data(), number));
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
    const bool numeric = schema.type_of(column.slot) == ValueType::number && is_plain_number(value);
    const Slot filled = schema.replace(column, numeric ? ValueType::number : ValueType::field);
    targets.push_back(
        {column.slot, filled,
         numeric ? FieldKind::computed : schema.type_of(filled).dialect().text_kind()});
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
