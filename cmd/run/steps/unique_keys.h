#pragma once

#include <span>
#include <string>
#include <vector>

#include "cmd/run/steps/schema_columns.h"

namespace mrclean {

struct UniqueColumns {
  std::vector<std::string> names;
  std::string lacks_value;  // a condition: the row has no such key

  bool operator==(const UniqueColumns&) const = default;
};

// Gathers the rows to find those whose key an earlier row has taken. A row takes its keys only if
// it is kept: the column `passes` is 1, and none of its keys is taken.
//
// Returns a condition for each key, which holds unless the row's is taken.
std::vector<std::string> bind_unique_keys(std::span<const UniqueColumns> keys,
                                          const std::string& passes, HelperColumns& helpers,
                                          Binder& binder);

}  // namespace mrclean
