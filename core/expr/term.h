#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "core/data/schema.h"
#include "core/expr/node.h"

namespace mrclean::expr {

// A part of an expression, compiled. A column's or constant's node gives text whatever its type,
// until it is asked for something else.
struct Term {
  ValueType type = ValueType::null;
  std::variant<NodePtr<Field>, NodePtr<Number>, NodePtr<Time>, NodePtr<bool>> node;
  std::optional<std::string> literal{};  // its text, if it is a constant
  Slot slot = no_slot;                   // if it is a column
  size_t at = 0;                         // where it begins in the source
  size_t depth = 0;                      // of its tree of nodes
  size_t added_bytes = 0;                // see SlotInfo
  Schema* schema = nullptr;
  bool is_tried = false;              // within try(), so no row is rejected for its sake
  Slots sources{};                    // the columns that it reads, for blame
  std::optional<Type> source_type{};  // of the column whose values it passes on, if it does

  // Tells whether it is text that the first rows show to be times.
  bool holds_times() const {
    return type <= ValueType::text && source_type && source_type->holds_times();
  }
  // Returns the type that says what its text means.
  Type text_type() const { return schema->type(type); }
};

Term column_term(Slot slot, Schema& schema);
Term literal_term(ValueType type, const std::string& text);
Term number_term(const Decimal& number);

inline Term term_of(NodePtr<Field> node) { return {ValueType::text, std::move(node)}; }
inline Term term_of(NodePtr<Number> node) { return {ValueType::number, std::move(node)}; }
inline Term term_of(NodePtr<Time> node) { return {ValueType::time, std::move(node)}; }
inline Term term_of(NodePtr<bool> node) { return {ValueType::boolean, std::move(node)}; }

// Each takes the term's node and makes it give the wanted kind of value. It throws a Mistake if
// that can never work, and rejects the rows for which it does not.
NodePtr<Field> as_text(Term& term);
NodePtr<Number> as_number(Term& term);
NodePtr<Time> as_time(Term& term);
// Reads each text by the first of these patterns that fits it.
NodePtr<Time> as_time(Term& term, std::vector<TimeReader> readers);
NodePtr<bool> as_condition(Term& term);

template <typename T>
NodePtr<T> as(Term& term) {
  if constexpr (std::is_same_v<T, Field>) return as_text(term);
  if constexpr (std::is_same_v<T, Number>) return as_number(term);
  if constexpr (std::is_same_v<T, Time>) return as_time(term);
  if constexpr (std::is_same_v<T, bool>) return as_condition(term);
}

// Says that the term's nulls are filled or passed over. If it holds codes of two letters, each NA
// is then counted, which stops the job. Returns whether it holds codes.
bool audit_codes(Term& term);

// Returns the value of a text constant. For any other term, it throws a Mistake that names `what`.
const std::string& text_constant(const Term& term, std::string_view what);
// Tells whether the term is a text constant that is a whole date. Throws a Mistake for a date that
// fits only with its day and month swapped.
bool is_date_constant(const Term& term);
// Returns nothing if the term is no constant, or is null.
std::optional<Decimal> number_constant(const Term& term);

inline bool is_null(const Type& type, const Field& field) { return type.is_null(field); }
template <typename T>
bool is_null(const Type& /*type*/, const Nullable<T>& value) {
  return value.null;
}

}  // namespace mrclean::expr
