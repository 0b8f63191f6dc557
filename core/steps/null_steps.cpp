#include <array>

#include "core/base/decimal.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/data/names.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

class Require final : public Step {
 public:
  Require(std::vector<Slot> slots, Nulls nulls)
      : slots_(std::move(slots)), nulls_(std::move(nulls)) {}

  void apply(Batch& batch) const override {
    batch.sift([&](Row row) {
      for (const Slot slot : slots_) {
        if (nulls_.contains(batch.column(slot)[row].text())) return Verdict{Reason::null, slot};
      }
      return Verdict{};
    });
  }

 private:
  std::vector<Slot> slots_;
  Nulls nulls_;
};

class Fill final : public Step {
 public:
  struct Target {
    Slot from;
    Slot to;
    FieldKind kind;
  };

  Fill(std::vector<Target> targets, std::string_view value, Nulls nulls)
      : targets_(std::move(targets)), value_(value), nulls_(std::move(nulls)) {}

  void apply(Batch& batch) const override {
    for (const Target& target : targets_) {
      const Field value(value_.view(), target.kind);
      const Field* from = batch.column(target.from);
      Field* to = batch.column(target.to);
      for (const Row row : batch.rows()) {
        to[row] = nulls_.contains(from[row].text()) ? value : from[row];
      }
    }
  }

 private:
  std::vector<Target> targets_;
  Bytes value_;
  Nulls nulls_;
};

// Whether a computed number could have been written so.
bool is_plain_number(std::string_view text) {
  Decimal number;
  std::array<char, Decimal::longest_text> plain;
  return general::parse_decimal(text, '.', number) == NumberStatus::ok &&
         text == std::string_view(plain.data(), write_decimal(plain.data(), number));
}

}  // namespace

std::unique_ptr<Step> make_require(std::string_view argument, Schema& schema,
                                   const Dialect& dialect) {
  return std::make_unique<Require>(schema.find_all(argument), dialect.nulls);
}

std::unique_ptr<Step> make_fill(std::string_view argument, Schema& schema, const Dialect& dialect) {
  const size_t equals = find_outside_backquotes(argument, '=');
  if (equals == std::string_view::npos) {
    throw usage_error("{} gives no value to fill in; write column=VALUE", in_quotes(argument));
  }
  const std::string_view value = argument.substr(equals + 1);
  std::vector<Fill::Target> targets;
  for (const Column& column : schema.find_columns(argument.substr(0, equals))) {
    const bool numeric = schema.type_of(column.slot) == ValueType::number && is_plain_number(value);
    targets.push_back({column.slot,
                       schema.replace(column, numeric ? ValueType::number : ValueType::field),
                       numeric ? FieldKind::literal : FieldKind::text});
  }
  return std::make_unique<Fill>(std::move(targets), value, dialect.nulls);
}

}  // namespace mrclean
