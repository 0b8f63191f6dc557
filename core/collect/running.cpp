#include "core/collect/running.h"

#include "core/base/error.h"
#include "core/data/packing.h"

namespace mrclean {
namespace {

struct FieldInput {
  Field field;
  bool is_null;
};

char* pack_field_input(char* out, const Field& field, bool is_null) {
  return pack_field(store(out, static_cast<char>(is_null)), absent_as_null(field));
}

// Moves `packed` past the input.
FieldInput unpack_field_input(const char*& packed) {
  const bool is_null = *packed != 0;
  ++packed;
  return {unpack_field(packed), is_null};
}

}  // namespace

void RunningFunction::fail_too_long() const {
  throw failure("the running sum {} needs more than {} digits; round() its values first",
                in_quotes(spec_.name), Decimal::most_digits);
}

void RunningFunction::skip(State& state, const Summary& summary) const {
  if (summary.count == 0) return;
  if (takes_fields()) {
    state.own_text = std::make_shared<const Bytes>(summary.field.text());
    state.field = Field(state.own_text->view(), summary.field.kind);
    return;
  }
  state.number.null = false;
  if (!takes_numbers()) {
    state.number.value.mantissa += summary.count;
    return;
  }
  // The total is rounded only if it is too long, and then advance() fails on these same rows.
  DecimalSum sum = summary.sum;
  sum.add(state.number.value);
  if (!sum.total(state.number.value)) fail_too_long();
}

PackedRunningFunctions::Writer::Writer(const PackedRunningFunctions& functions, Batch& batch) {
  for (const RunningFunction& function : functions.functions_) {
    const Slot input = function.input();
    if (function.takes_fields()) {
      inputs_.push_back({nullptr, batch.text(input), &batch.type(input)});
    } else if (function.takes_numbers()) {
      inputs_.push_back({batch.read<Number>(input), nullptr, nullptr});
    }
  }
}

size_t PackedRunningFunctions::Writer::longest(Row row) const {
  static_assert(longest_packed_number >= 1 + packed_field_overhead);
  size_t size = 0;
  for (const Input& input : inputs_)
    size += longest_packed_number + (input.fields != nullptr ? input.fields[row].size : 0);
  return size;
}

char* PackedRunningFunctions::Writer::pack(char* out, Row row) const {
  for (const auto& [numbers, fields, type] : inputs_) {
    if (fields != nullptr) {
      out = pack_field_input(out, fields[row], type->is_null(fields[row]));
    } else {
      out = pack_number(out, numbers[row]);
    }
  }
  return out;
}

const char* PackedRunningFunctions::advance(const char* packed, States& states, Batch& batch,
                                            std::span<Number> numbers) const {
  assert(states.size() == size() && numbers.size() == size() * most_rows);
  const size_t row = batch.size();
  for (size_t i = 0; i < functions_.size(); ++i) {
    const RunningFunction& function = functions_[i];
    if (function.takes_fields()) {
      const auto [field, is_null] = unpack_field_input(packed);
      batch.column(function.result())[row] = function.advance(states[i], field, is_null);
    } else if (function.takes_numbers()) {
      numbers[i * most_rows + row] = function.advance(states[i], unpack_number(packed));
    } else {
      numbers[i * most_rows + row] = RunningFunction::advance(states[i]);
    }
  }
  return packed;
}

void PackedRunningFunctions::set_numbers(Batch& batch, std::span<const Number> numbers) const {
  for (size_t i = 0; i < functions_.size(); ++i) {
    if (!functions_[i].takes_fields())
      batch.set_values(functions_[i].result(), &numbers[i * most_rows]);
  }
}

void PackedRunningFunctions::summarize(const char* packed, Summaries& summaries) const {
  assert(summaries.size() == size());
  for (size_t i = 0; i < functions_.size(); ++i) {
    const RunningFunction& function = functions_[i];
    if (function.takes_fields()) {
      const auto [field, is_null] = unpack_field_input(packed);
      function.summarize(summaries[i], field, is_null);
    } else if (function.takes_numbers()) {
      RunningFunction::summarize(summaries[i], unpack_number(packed));
    } else {
      RunningFunction::summarize(summaries[i]);
    }
  }
}

void PackedRunningFunctions::skip(States& states, const Summaries& summaries) const {
  for (size_t i = 0; i < functions_.size(); ++i) functions_[i].skip(states[i], summaries[i]);
}

}  // namespace mrclean
