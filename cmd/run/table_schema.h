#pragma once

#include <string>
#include <vector>

#include "cmd/run/schema_node.h"

namespace mrclean {

// A Frictionless Table Schema, as the steps that a user could write for it. The columns that they
// make are for its rules alone.
struct TableSchema {
  struct Definition {
    std::string name;
    std::string expression;
    std::string column{};  // of a rule: the one to blame
  };
  // The column `name` numbers the rows that have the same `keys`.
  struct Numbering {
    std::string name;
    std::vector<std::string> keys;
  };

  // The names of its own columns begin with `prefix`. Throws a usage error with the place of
  // whatever is not valid, or cannot be checked.
  TableSchema(const std::string& path, std::string prefix);

  std::vector<std::string> columns;
  bool keeps_order = false;  // of those
  std::vector<Definition> values;
  std::vector<Numbering> numberings;
  std::vector<Definition> rules;

 private:
  struct FieldKey {
    std::string column;   // that holds its value
    std::string is_void;  // a condition: it is missing, or not of its type
    std::string is_missing;
  };

  FieldKey add_field(const SchemaNode& field, const std::vector<std::string>& missing_values);
  std::string first_of(std::vector<std::string> keys);

  std::string prefix_;
};

}  // namespace mrclean
