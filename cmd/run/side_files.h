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
  // In the job's order.
  std::vector<SideTable*> tables();
  // Those that no option names, but another file does.
  std::vector<std::string> found_files() const;

 private:
  std::map<const WrittenOption*, TableSchema> schemas_;
  std::deque<JoinedTable> tables_;
  std::map<const Operation*, JoinedTable*> joined_;
  std::map<const TableSchema::ForeignKey*, JoinedTable*> referred_;
};

}  // namespace mrclean
