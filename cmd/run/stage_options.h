#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "cmd/cli/options.h"

namespace mrclean {

// A stage as the user wrote it: its operations in the order written.
class StageOptions {
 public:
  struct Use {
    std::string_view name;
    Argument argument;
  };

  // Throws a usage error if the operation may not come here.
  void add(std::string_view name, const Argument& argument, bool repeatable);
  std::span<const Use> uses() const { return uses_; }
  // The last of that name, or null.
  const Argument* find(std::string_view name) const;

 private:
  std::vector<Use> uses_;
};

// Whether both are on the command line, or in one recipe.
bool have_one_source(const Argument& a, const Argument& b);

}  // namespace mrclean
