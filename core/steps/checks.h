#pragma once

#include <cstdint>
#include <optional>
#include <span>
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
  // The slots in which checks leave a row's faults for later checks, instead of rejecting it.
  struct Deferral {
    Slot faults;
    Slot passes;  // 1 for a row without any, and otherwise 0
  };

  // Adds "NAME: EXPR" or "EXPR". Throws a usage error.
  void add(std::string_view argument, Schema& schema);
  // The expression begins at `from`. A row that breaks the rule is blamed on `blamed`, or else on
  // the only column that the expression reads.
  void add(const std::string& name, std::string_view text, size_t from, Schema& schema,
           Slot blamed = no_slot);

  void defer(Deferral deferral) { deferral_ = deferral; }
  // Counts the faults that earlier checks left in this slot before its own.
  void resume(Slot faults) { earlier_faults_ = faults; }

  void apply(Batch& batch) const override;

 private:
  struct Check {
    expr::NodePtr<bool> holds;
    Slot blamed;
    uint32_t rule;
    Event broken;
  };

  // A deferred row's faults are saved in its field as their plain bytes.
  struct Fault {
    Row row;
    uint32_t rule;
    Event broken;
    Verdict verdict;
  };

  // Returns them by row, and then in the order of the checks.
  std::vector<Fault> find_faults(Batch& batch) const;
  static void save(std::span<const Fault> faults, Deferral deferral, Batch& batch);
  static void reject(std::span<const Fault> faults, Batch& batch);

  std::vector<Check> checks_;
  std::optional<Deferral> deferral_;
  Slot earlier_faults_ = no_slot;
};

}  // namespace mrclean
