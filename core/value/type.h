#pragma once

#include <cstdint>
#include <memory>

#include "core/json/json_path.h"
#include "core/value/column_traits.h"
#include "core/value/key_tree.h"
#include "core/value/nulls.h"
#include "core/value/time.h"

namespace mrclean {

// How a job's input spells its values.
struct Dialect {
  Nulls nulls;
  char decimal_mark = '.';
  bool is_mark_given = false;
  bool groups_digits = true;
  bool is_day_first = false;
  FirstYear first_year{};
  // A field has room for one guess. Where the input's columns point both to a decimal comma and to
  // the day first, a column that shows neither gets the comma, which then stands for both.
  bool is_comma_day_first = false;

  TimeSpelling time_spelling() const {
    return {.is_day_first = is_day_first, .first_year = first_year};
  }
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
  explicit Type(ValueType kind = ValueType::field, std::shared_ptr<const Dialect> dialect = {});

  ValueType kind() const { return kind_; }
  bool operator==(ValueType kind) const { return kind_ == kind; }
  const Dialect& dialect() const { return *dialect_; }

  // What the first rows have shown of a column: that its text is of times, the keys of its JSON,
  // which are null if it has none, and how it spells its values.
  bool holds_times() const { return holds_times_; }
  const KeyTree* keys() const { return keys_.get(); }
  const ColumnTraits& traits() const { return traits_; }
  bool has_learnt() const { return holds_times_ || keys_ || traits_ != ColumnTraits(); }
  void learn(bool holds_times, std::shared_ptr<const KeyTree> keys);
  void learn(const ColumnTraits& traits) { traits_ = traits; }
  // The one rule for a column that passes on the values of another, as a copy, a filled column, a
  // group's key or first() does: it keeps what is known of them.
  void inherit(const Type& source);
  // A column that holds what stands at a path within another's JSON keeps what is known of that.
  void inherit_place(const Type& parent, std::string_view path);

  bool is_null(const Field& field) const { return dialect_->nulls.contains(field); }

  // These read the `rows` of a column. What cannot be read is null too.
  Fits read(const Field* fields, Rows rows, Number* numbers) const;
  Fits read(const Field* fields, Rows rows, Time* times) const;

  // For a field that the fast path has left, or to learn why it is no number.
  NumberStatus read(const Field& field, Decimal& number) const;

 private:
  Fit read_uncommon(const Field& field, Number& number) const;
  bool is_mark_in_doubt(const Field& field) const;
  bool is_guessed_day_first(const Field& field) const;
  void read_times(const Field* fields, Rows rows, bool is_guessed, Time* times, Fits& fits) const;

  ValueType kind_;
  bool holds_times_ = false;
  ColumnTraits traits_;
  std::shared_ptr<const Dialect> dialect_;
  std::shared_ptr<const KeyTree> keys_;
};

// A computed value as it is written. The text lives in `arena`.
inline Field to_field(const Number& number, Arena& arena) {
  if (number.null) return Field(FieldKind::null);
  char* out = arena.room(Decimal::longest_text);
  return Field(arena.keep(write_decimal(out, number.value)), FieldKind::computed);
}

inline Field to_field(const Time& time, Arena& arena) {
  if (time.null) return Field(FieldKind::null);
  return Field(arena.keep(write_time(arena.room(longest_time), time.value)),
               time.value.zone == Zone::unknown ? FieldKind::clock_text : FieldKind::text);
}

}  // namespace mrclean
