#pragma once

#include <map>
#include <memory>
#include <string>

#include "cmd/run/operation.h"
#include "cmd/run/table_schema.h"
#include "cmd/session/settings.h"

namespace mrclean {

// The files that a job's operations name. Each is read once, before anything is bound, so it may be
// a pipe, and binding may be done again.
class SideFiles {
 public:
  // The operations must outlive it.
  SideFiles(std::span<const Operation> operations, const Settings& settings);

  const TableSchema& schema_of(const WrittenOption& option) const { return schemas_.at(&option); }

 private:
  std::map<const WrittenOption*, TableSchema> schemas_;
};

}  // namespace mrclean
