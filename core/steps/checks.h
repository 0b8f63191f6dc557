#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/schema.h"
#include "core/data/step.h"
#include "core/expr/node.h"

namespace mrclean {

// Checks that follow one another. All are tried on each row, which is rejected by its first fault.
class Checks final : public Step {
 public:
  // Adds "NAME: EXPR" or "EXPR". Throws a usage error.
  void add(std::string_view argument, Schema& schema);
  // The expression begins at `from`. A row that breaks the rule is blamed on a column, or else on
  // the only one that it reads.
  void add(const std::string& name, std::string_view text, size_t from, Schema& schema,
           Slot blamed = no_slot);

  void apply(Batch& batch) const override;

 private:
  struct Check {
    expr::NodePtr<bool> holds;
    Slot blamed;
    uint32_t rule;
    Event broken;
  };

  std::vector<Check> checks_;
};

}  // namespace mrclean
