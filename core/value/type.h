#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/base/vector/kernels.h"
#include "core/value/nulls.h"
#include "core/value/time.h"

namespace mrclean {

// How a job's input spells its values.
struct Dialect {
  Nulls nulls;
  char decimal_mark = '.';

  FieldKind text_kind() const {
    return decimal_mark == ',' ? FieldKind::comma_text : FieldKind::text;
  }
};

// A `field` is whatever each use needs it to be. The others are computed.
enum class ValueType : uint8_t { field, text, number, time, boolean, null };

// Once it is a column, a piece of text may be taken for a number like any other field.
inline ValueType column_type(ValueType type) {
  return type == ValueType::text || type == ValueType::null ? ValueType::field : type;
}

// What a slot or a part of an expression holds. Keys, steps, accumulators, lookups and encoders
// all ask it what a field means.
class Type {
 public:
  // Only fields and text are spelled in the dialect.
  explicit Type(ValueType kind = ValueType::field, std::shared_ptr<const Dialect> dialect = {})
      : kind_(kind), dialect_(dialect && kind <= ValueType::text ? std::move(dialect) : plain()) {}

  ValueType kind() const { return kind_; }
  bool operator==(ValueType kind) const { return kind_ == kind; }
  const Dialect& dialect() const { return *dialect_; }

  bool is_null(const Field& field) const { return dialect_->nulls.contains(field); }

  // Reads the `rows` of a column. What is no number is null, and unless it is a null it is also
  // given to `on_fault(row, status)`.
  template <typename OnFault>
  void read_numbers(const Field* fields, Rows rows, Number* numbers, OnFault on_fault) const {
    std::array<Numeral, most_rows> numerals;
    kernels().read_numerals(fields, rows, numerals.data());
    const bool may_be_word = dialect_->nulls.has_number();
    for (const Row row : rows) {
      const auto [digits, places, is_valid] = numerals[row];
      numbers[row] = {{digits, places}, false};
      if (is_valid && !may_be_word) [[likely]]
        continue;
      numbers[row].null = is_null(fields[row]);
      if (numbers[row].null || is_valid) continue;
      const NumberStatus status =
          parse_decimal(fields[row].text(), fields[row].decimal_mark(), numbers[row].value);
      numbers[row].null = status != NumberStatus::ok;
      if (numbers[row].null) on_fault(row, status);
    }
  }

 private:
  static std::shared_ptr<const Dialect> plain() {
    static const auto dialect = std::make_shared<const Dialect>(Nulls(std::vector<std::string>()));
    return dialect;
  }

  ValueType kind_;
  std::shared_ptr<const Dialect> dialect_;
};

// A computed value as it is written. The text lives in `arena`.
inline Field to_field(const Number& number, Arena& arena) {
  if (number.null) return Field(FieldKind::null);
  char* out = arena.room(Decimal::longest_text);
  return Field(arena.keep(write_decimal(out, number.value)), FieldKind::computed);
}

inline Field to_field(const Time& time, Arena& arena) {
  if (time.null) return Field(FieldKind::null);
  return Field(arena.keep(write_time(arena.room(longest_time), time.value)));
}

}  // namespace mrclean
