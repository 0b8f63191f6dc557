#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "cmd/run/binder.h"
#include "cmd/run/table_schema.h"

// What --schema needs of the columns: that they match its fields, and helpers for its rules.
namespace mrclean {

// Returns whether the rows have each of the schema's fields. Throws if `fieldsMatch` or a rule
// needs other columns than there are. Errors speak of `file`.
std::vector<bool> match_columns(const TableSchema& table, const std::string& file, Schema& schema);

// A dialect with no null words and no decimal comma, since a Table Schema states its own.
Dialect plain_dialect();

// While it lives, expressions are bound in plain_dialect().
class PlainDialect {
 public:
  explicit PlainDialect(Schema& schema);
  PlainDialect(const PlainDialect&) = delete;
  PlainDialect& operator=(const PlainDialect&) = delete;
  ~PlainDialect();

 private:
  Schema& schema_;
  std::shared_ptr<const Dialect> usual_;
};

// The columns that exist only while one step of checks is bound.
class HelperColumns {
 public:
  explicit HelperColumns(Binder& binder) : binder_(binder) {}

  // Adds a step for each of the columns that is not there yet.
  void compute(std::span<const HelperColumn> columns);
  // Adds a step that computes a new column, and returns the column's name.
  std::string compute(const std::string& expression);
  // A name for a column that the caller sets.
  std::string new_name();
  bool has(const std::string& name) const { return std::ranges::count(names_, name) > 0; }
  void drop_all();

 private:
  std::string unused_name() const;

  Binder& binder_;
  std::vector<std::string> names_;
};

}  // namespace mrclean
