#pragma once

#include <string>
#include <vector>

#include "cmd/reading/reading_options.h"
#include "cmd/run/written_job.h"
#include "cmd/session/side_table.h"
#include "core/data/schema.h"

namespace mrclean {

// A table as a job names it.
struct TableRequest {
  std::string name;  // for messages
  std::vector<std::string> paths;
  std::vector<std::string> keys;  // as the table names them
  std::vector<Argument> lines{};  // of a recipe: how it is read and mended
};

// Finds a column that a join matches rows by. Throws a usage error for a pattern such as `*`.
Column find_join_key(const std::string& name, Schema& schema);

// A table whose job has been planned from its first rows, so that a join can be bound to its
// columns. It is read as the job's own input is, but with a header, unless its lines say otherwise.
class JoinedTable : public SideTable {
 public:
  struct OtherColumn {
    std::string name;
    Slot slot;
    Type type;
  };

  // Throws a usage error for a mistake in the request.
  JoinedTable(const TableRequest& request, const ReadingOptions& job_reading,
              const Settings& job_settings);

  // The table's columns, without its keys.
  const std::vector<OtherColumn>& other_columns() const { return other_columns_; }
  bool is_json() const { return is_json_; }

 private:
  void apply_lines(std::span<const Argument> lines);
  void bind_rows(std::span<const std::string> keys, Binder& binder);

  ReadingOptions reading_;
  WrittenJob steps_;
  std::vector<OtherColumn> other_columns_;
  bool is_json_ = false;
};

}  // namespace mrclean
