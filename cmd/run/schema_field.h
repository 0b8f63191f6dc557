#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cmd/run/field_type.h"
#include "cmd/run/schema_faults.h"

namespace mrclean {

// A column that a schema's rules read, and that goes once they have.
struct HelperColumn {
  std::string name;
  std::string expression;
};

struct SchemaRule {
  RuleName name;
  std::string condition;
};

// One field of a Table Schema, as expressions.
class SchemaField {
 public:
  // The names of its helper columns begin with `prefix`. It reads only the type, and throws a usage
  // error if the field has no name.
  SchemaField(const SchemaNode& field, const std::vector<std::string>& missing_values,
              const std::string& prefix, SchemaFaults& faults);

  // Reads the constraints and the categories into the rules.
  void read_rules(SchemaFaults& faults);

  ValueType kind() const { return type_.kind; }

  std::string name;
  std::vector<HelperColumn> helpers;
  std::vector<SchemaRule> rules;
  // The column that has the same text for values that are equal, as 7 and 07 are, or two spellings
  // of one instant. It may be the field's own, one of `helpers`, or one of `key_helpers`.
  std::string key;
  std::vector<HelperColumn> key_helpers;
  bool is_required = false;
  bool is_unique = false;
  // A condition that holds where the text is one of the schema's missing values.
  std::string is_missing;
  // A condition that holds where the text is missing, or is not of the field's type.
  std::string lacks_value;

 private:
  std::string bind_text();
  std::string bind_typed_value(const std::string& prefix, bool may_look_like_value);
  void read_constraint(const std::string& kind, const SchemaNode& node);
  std::string meets(const std::string& kind, const SchemaNode& node) const;
  std::string is_special(std::string_view words) const;

  SchemaNode node_;
  FieldType type_;
  std::string value_;  // the column that holds the value, as an expression spells it
};

// Reports each key of a schema, of a field or of its constraints that looks like a rule and is not
// known there. The standard allows any other key, as a note.
enum class SchemaPart : uint8_t { table, field, constraints };
void check_keys(const SchemaNode& object, SchemaPart part, const std::string& field,
                SchemaFaults& faults);

}  // namespace mrclean
