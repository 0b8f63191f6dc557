#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cmd/run/data_package.h"
#include "cmd/run/schema_field.h"
#include "cmd/session/settings.h"
#include "core/input/inputs.h"

namespace mrclean {

// The options that bear on every --schema of a job.
struct SchemaOptions {
  std::vector<std::string> unchecked;
  std::string resource;

  void add_options(Options& options);
};

// Which columns a table must have.
enum class FieldsMatch : uint8_t {
  exact,     // the schema's, in their order
  equal,     // the schema's
  subset,    // at least the schema's
  superset,  // at most the schema's
  partial,   // one of the schema's or more
};

// A Frictionless Table Schema, as expressions and keys.
class TableSchema {
 public:
  // No two rows may agree in all of these fields.
  struct UniqueKey {
    std::string rule;
    std::vector<size_t> fields;
  };

  // The values of these fields must stand together in some row of another table.
  struct ForeignKey {
    std::vector<size_t> fields;
    std::vector<std::string> keys;  // the column to match by, for each field
    std::vector<std::string> table_files;
    std::vector<std::string> table_reading;  // lines of a recipe
    std::vector<HelperColumn> table_helpers;
    std::vector<std::string> table_keys;  // its own columns, or those helpers
    bool is_to_itself = false;            // so that the table's files are the job's inputs
  };

  // `file` is a schema, or a package with a resource for the `inputs`. The names of helper columns
  // begin with `prefix`. Throws a usage error with the place of all that cannot be checked.
  TableSchema(const std::string& file, std::string prefix, const SchemaOptions& options,
              std::span<const Input> inputs, const Settings& settings);

  bool allows_more_columns() const {
    return match == FieldsMatch::subset || match == FieldsMatch::partial;
  }

  std::vector<SchemaField> fields;
  FieldsMatch match = FieldsMatch::equal;
  std::vector<size_t> primary_key;
  std::vector<UniqueKey> unique_keys;  // with the primary key, and each field that is unique
  std::vector<ForeignKey> foreign_keys;
  std::vector<std::string> other_files;  // the schemas and tables that it names

 private:
  // What the tables of foreign keys are looked up in.
  struct TableScope {
    const DataPackage* package;  // null for a bare schema
    std::string own_name;        // of this schema's resource
    std::span<const Input> inputs;
    const Settings& settings;
  };

  void read(const SchemaNode& root, const TableScope& scope, SchemaFaults& faults);
  void read_fields(const SchemaNode& root, SchemaFaults& faults);
  void read_foreign_keys(const SchemaNode& root, const TableScope& scope, SchemaFaults& faults);
  ForeignKey read_foreign_key(const SchemaNode& node, const SchemaNode& root,
                              const TableScope& scope) const;
  static SchemaNode locate_table(const SchemaNode& reference, const SchemaNode& root,
                                 const TableScope& scope, ForeignKey& key);
  std::vector<size_t> find_fields(const SchemaNode& names) const;

  std::string prefix_;
};

}  // namespace mrclean
