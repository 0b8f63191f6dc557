#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/delimited/syntax.h"

namespace mrclean {

// What the files of a run's output folder look like. With --update, the files that stay must look
// alike, since readers take a folder for one table.
struct FileShape {
  std::vector<std::string> columns;
  std::string header;             // as it is written; empty if there is none
  std::optional<Syntax> syntax;   // unset for JSON
  bool has_fixed_columns = true;  // which rows that were read as JSON need not have
  // The column of --split-by, if the files hold its values just as their names do.
  std::optional<size_t> key_column{};
  std::string ending{};  // of the files' names, such as ".csv.gz"

  // Throws a usage error that names the difference, unless the start of the old file at `path` has
  // this shape. Messages call the file `name`.
  void check_old_file(const std::string& path, const std::string& name) const;
};

}  // namespace mrclean
