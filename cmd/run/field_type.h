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
  // Of a field whose type is not checked. Its value is its text.
  explicit FieldType(const std::string& column) : value(column) {}

  // Throws a usage error unless the field's type is one that can be checked.
  static void check_name(const SchemaNode& field);
  static bool is_time(const std::string& name);

  // A constraint's value as a constant that `value` can be compared with.
  std::string constant(const SchemaNode& node) const;

  std::string name;                  // empty if it is not checked
  ValueType kind = ValueType::text;  // of the value
  std::string fits;                  // a condition on the text; empty if any will do
  std::string value;                 // where that holds. A time may yet be null.
  std::string special;               // the text of a number, where that may be NaN or INF

 private:
  void be_string(const SchemaNode& field);
  void be_number(const SchemaNode& field);
  void be_boolean(const SchemaNode& field);
  void be_time(const SchemaNode& field);

  std::string format_;
  std::string time_before_;  // what makes a whole time of the text
  std::string time_after_;
  std::string group_;
  std::string mark_ = ".";
  std::vector<std::string> true_values_;
  std::vector<std::string> false_values_;
};

// A condition that holds where the text is just one of these.
std::string is_one_of(const std::string& text, std::span<const std::string> choices);

}  // namespace mrclean
