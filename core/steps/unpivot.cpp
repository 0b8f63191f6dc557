#include "core/steps/unpivot.h"

#include <algorithm>

#include "core/steps/expander.h"

namespace mrclean {
namespace {

class Unpivot final : public Step {
 public:
  Unpivot(std::span<const Column> columns, Slot name, Slot value, Carried carried)
      : name_(name), value_(value), carried_(std::move(carried)) {
    for (const Column& column : columns) {
      names_.emplace_back(text_.copy(column.name));
      slots_.push_back(column.slot);
    }
  }

  void apply(Batch& /*batch*/) const override {}

  bool pass_on(Batch& batch, Downstream& next) const override {
    // Only an input without rows has no columns to match.
    if (slots_.empty()) return false;
    const std::span<const Field*> columns = batch.arena().array<const Field*>(slots_.size());
    std::ranges::transform(slots_, columns.begin(), [&](Slot slot) { return batch.text(slot); });
    Expander expander(batch, next, *carried_);
    Field* const names = expander.column(name_);
    Field* const values = expander.column(value_);
    for (const Row row : batch.rows()) {
      expander.begin(row);
      while (expander.count() < columns.size()) {
        const size_t first = expander.count();
        const size_t count = std::min(columns.size() - first, expander.room());
        const size_t at = expander.next_row();
        std::copy_n(&names_[first], count, names + at);
        Field* value = values + at;
        for (const Field* column : columns.subspan(first, count)) {
          *value = column[row];
          // A key that the object lacks gives a null.
          if (value->kind == FieldKind::absent) [[unlikely]]
            value->kind = FieldKind::null;
          ++value;
        }
        expander.add(count);
      }
      expander.end();
    }
    expander.finish();
    return true;
  }

 private:
  Arena text_;  // of the names
  std::vector<Field> names_;
  Slots slots_;
  Slot name_;
  Slot value_;
  Carried carried_;
};

// Each field brings its own spelling along. But a doubt about any of the columns becomes a doubt
// about the column of their values.
ColumnTraits common_traits(std::span<const Column> columns, const Schema& schema) {
  ColumnTraits common;
  bool does_each_show_comma = true;
  for (const Column& column : columns) {
    const ColumnTraits& own = schema.type_of(column.slot).traits();
    common.kind = std::max(common.kind, own.kind);
    common.holds_codes |= own.holds_codes;
    common.has_slashed_dates |= own.has_slashed_dates;
    if (own.kind == FieldKind::comma_text) does_each_show_comma &= own.shows_comma;
  }
  common.shows_comma = common.kind == FieldKind::comma_text && does_each_show_comma;
  return common;
}

// What is known of all the columns is known of their values.
Type common_type(std::span<const Column> columns, const Schema& schema) {
  Type common = schema.type(ValueType::field);
  if (columns.empty()) return common;
  const auto all = [&](auto holds) {
    return std::ranges::all_of(
        columns, [&](const Column& column) { return holds(schema.type_of(column.slot)); });
  };
  const ValueType first = schema.type_of(columns.front().slot).kind();
  if (all([&](const Type& type) { return type == first; })) common = schema.type(first);
  std::shared_ptr<KeyTree> keys;
  for (const Column& column : columns) {
    const KeyTree* own = schema.keys_of(column.slot);
    if (own == nullptr) continue;
    if (!keys) keys = std::make_shared<KeyTree>();
    keys->merge(*own);
  }
  common.learn(all([](const Type& type) { return type.holds_times() || type == ValueType::time; }),
               keys);
  common.learn(common_traits(columns, schema));
  return common;
}

}  // namespace

std::unique_ptr<Step> make_unpivot(std::span<const Column> columns, const std::string& name,
                                   const std::string& value, Schema& schema, Carried carried) {
  const Type type = common_type(columns, schema);
  const Slot name_slot = schema.add(name);
  const Slot value_slot = schema.add(value, type.kind());
  schema.inherit(value_slot, type);
  for (const Column& column : columns) {
    size_t& name_bytes = schema.added_bytes(name_slot);
    size_t& value_bytes = schema.added_bytes(value_slot);
    name_bytes = std::max(name_bytes, column.name.size());
    value_bytes = std::max(value_bytes, schema.added_bytes(column.slot));
  }
  return std::make_unique<Unpivot>(columns, name_slot, value_slot, std::move(carried));
}

}  // namespace mrclean
