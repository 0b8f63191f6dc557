#include "core/collect/running.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/varint.h"
#include "core/data/packing.h"

namespace mrclean {

using Method = AggregateFunction::Method;

// A number is packed as its scale, doubled and plus one unless it is null, and then the two words
// of its mantissa, with the sign in the lowest bit. A field has a byte before it: 1 if it is null.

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
    size += 3 * longest_varint + (input.fields != nullptr ? input.fields[row].size : 0);
  return size;
}

char* RunningFunctions::Writer::pack(char* out, Row row) const {
  for (const auto& [numbers, fields, type] : inputs_) {
    if (fields != nullptr) {
      out = pack_field(store(out, static_cast<char>(type->is_null(fields[row]))), fields[row]);
    } else if (numbers[row].null) {
      *out++ = 0;
    } else {
      const Decimal& number = numbers[row].value;
      const Uint128 bits = static_cast<Uint128>(abs(number).mantissa) << 1 | (number.mantissa < 0);
      out = write_varint(out, static_cast<uint16_t>(number.scale) * uint64_t{2} + 1);
      out = write_varint(write_varint(out, static_cast<uint64_t>(bits)),
                         static_cast<uint64_t>(bits >> 64));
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
    } else if (const uint64_t head = read_varint(packed); head != 0) {
      const uint64_t low = read_varint(packed);
      const auto magnitude = static_cast<Int128>((Uint128{read_varint(packed)} << 64 | low) >> 1);
      number.null = !add(number.value,
                         {low % 2 == 1 ? -magnitude : magnitude, static_cast<int16_t>(head / 2)},
                         number.value);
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
