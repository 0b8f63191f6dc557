#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "cmd/run/joined_table.h"
#include "cmd/run/table_schema.h"
#include "cmd/session/settings.h"
#include "core/input/inputs.h"

namespace mrclean {

// The files that a job's operations name. Each is opened once, before anything is bound, so it may
// be a pipe, and binding may be done again.
class SideFiles {
 public:
  // The operations must outlive it.
  SideFiles(std::span<const Operation> operations, const SchemaOptions& options,
            const ReadingOptions& reading, std::span<const Input> inputs, const Settings& settings);

  const TableSchema& schema_of(const WrittenOption& option) const { return schemas_.at(&option); }
  JoinedTable& table_of(const Operation& join) { return *joined_.at(&join); }
  JoinedTable& table_of(const TableSchema::ForeignKey& key) { return *referred_.at(&key); }
  // The tables of all joins and foreign keys, in the job's order.
  std::vector<SideTable*> tables();
  // The files that no option names but another file does, as a package names its tables.
  std::vector<std::string> found_files() const;

 private:
  void open_foreign_tables(const TableSchema& schema, const ReadingOptions& reading,
                           const Settings& settings);

  std::map<const WrittenOption*, TableSchema> schemas_;
  std::deque<JoinedTable> tables_;
  std::map<const Operation*, JoinedTable*> joined_;
  std::map<const TableSchema::ForeignKey*, JoinedTable*> referred_;
};

}  // namespace mrclean
