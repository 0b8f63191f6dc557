#pragma once

#include <map>
#include <memory>
#include <string>

#include "cmd/run/operation.h"
#include "cmd/run/table_schema.h"
#include "cmd/session/settings.h"
#include "core/input/inputs.h"

namespace mrclean {

// The files that a job's operations name. Each is read once, before anything is bound, so it may be
// a pipe, and binding may be done again.
class SideFiles {
 public:
  // The operations must outlive it.
  SideFiles(std::span<const Operation> operations, const SchemaOptions& options,
            std::span<const Input> inputs, const Settings& settings);

  const TableSchema& schema_of(const WrittenOption& option) const { return schemas_.at(&option); }
  // Those that no option names, but another file does.
  std::vector<std::string> found_files() const;

 private:
  std::map<const WrittenOption*, TableSchema> schemas_;
};

}  // namespace mrclean
