#pragma once

#include <span>
#include <string>
#include <vector>

#include "cmd/run/schema_node.h"
#include "core/value/type.h"

namespace mrclean {

// The type of a field of a Table Schema, as parts of expressions.
struct FieldType {
  // `column` is the field's name as an expression spells it. `format` stands for the field's own.
  FieldType(const SchemaNode& field, const std::string& column, std::string format);
  // Makes the type of a field whose type is not checked. Its value is its text.
  explicit FieldType(const std::string& column) : value(column) {}

  // Throws a usage error unless the field's type is one that can be checked.
  static void check_name(const SchemaNode& field);
  static bool is_time(const std::string& name);

  // A constraint's value as a constant that `value` can be compared with.
  std::string constant(const SchemaNode& node) const;

  std::string name;                  // empty if it is not checked
  ValueType kind = ValueType::text;  // of the value
  // A condition that holds where the text has the type's form. It is empty if any text will do.
  std::string fits;
  // An expression for the value, where the text fits. A time that fits may still be null.
  std::string value;
  // For the type "number", an expression for its text, which may also be NaN or INF.
  std::string special;

 private:
  void read_string_type(const SchemaNode& field);
  void read_number_type(const SchemaNode& field);
  void read_boolean_type(const SchemaNode& field);
  void read_time_type(const SchemaNode& field);

  std::string format_;
  // These complete a clock without a date, or a month without a day, to a whole time.
  std::string time_before_;
  std::string time_after_;
  std::string group_;       // what parts thousands
  std::string mark_ = ".";  // the decimal mark
  std::vector<std::string> true_values_;
  std::vector<std::string> false_values_;
};

// A condition that holds where the text is just one of these.
std::string is_one_of(const std::string& text, std::span<const std::string> choices);

}  // namespace mrclean
