#include "core/collect/running.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/data/packing.h"

namespace mrclean {

using Method = AggregateFunction::Method;

// A field is packed with a byte before it, which is 1 if the field is null.

RunningFunctions::Writer::Writer(const RunningFunctions& functions, Batch& batch) {
  for (const Aggregation& each : functions.functions_) {
    if (each.function->method == Method::row_number) continue;
    const bool is_sum = each.function->method == Method::running_sum;
    inputs_.push_back({is_sum ? batch.read<Number>(each.input) : nullptr,
                       is_sum ? nullptr : batch.text(each.input), &batch.type(each.input)});
  }
}

size_t RunningFunctions::Writer::longest(Row row) const {
  size_t size = 0;
  for (const Input& input : inputs_)
    size += longest_packed_number + (input.fields != nullptr ? input.fields[row].size : 0);
  return size;
}

char* RunningFunctions::Writer::pack(char* out, Row row) const {
  for (const auto& [numbers, fields, type] : inputs_) {
    if (fields != nullptr) {
      out = pack_field(store(out, static_cast<char>(type->is_null(fields[row]))), fields[row]);
    } else {
      out = pack_number(out, numbers[row]);
    }
  }
  return out;
}

const char* RunningFunctions::advance(const char* packed, std::span<State> states, Batch* batch,
                                      std::span<Number* const> numbers) const {
  for (size_t i = 0; i < functions_.size(); ++i) {
    const Aggregation& each = functions_[i];
    auto& [number, field] = states[i];
    if (each.function->method == Method::previous || each.function->method == Method::fill_down) {
      const bool is_null = *packed++ != 0;
      Field own = unpack_field(packed);
      own.kind = std::min(own.kind, FieldKind::null);
      const bool fills = each.function->method == Method::fill_down;
      if (batch != nullptr)
        batch->column(each.result)[batch->size()] =
            !fills || (is_null && field.size > 0) ? field : own;
      if (!fills || !is_null) field = own;
      continue;
    }
    if (each.function->method == Method::row_number) {
      number = {{number.value.mantissa + 1, 0}, false};
    } else if (const Number term = unpack_number(packed); !term.null) {
      number.null = !add(number.value, term.value, number.value);
      if (number.null)
        throw failure("the running sum {} needs more than {} digits; round() its values first",
                      in_quotes(each.name), Decimal::most_digits);
    }
    if (batch != nullptr) numbers[i][batch->size()] = number;
  }
  return packed;
}

void RunningFunctions::set_numbers(Batch& batch, std::span<Number* const> numbers) const {
  for (size_t i = 0; i < functions_.size(); ++i) {
    const Aggregation& each = functions_[i];
    if (each.function->method == Method::row_number || each.function->method == Method::running_sum)
      batch.set_values(each.result, numbers[i]);
  }
}

}  // namespace mrclean
