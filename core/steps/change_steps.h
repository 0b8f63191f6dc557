#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/engine/job.h"

// The steps that --changes adds to a job. Each counts the cells that were changed, and leaves them
// in the batch's result.
namespace mrclean {

// A column that a step has put in a new slot.
struct Replacement {
  std::string column;
  Slot before;
  Slot after;
  std::string path{};            // if it is set, the cell before is that place within the slot
  bool is_new = false;           // if so, a row that lacked the place has no change
  bool is_only_trimmed = false;  // if so, any difference but trimming is no change
};

// Follows the step that made the replacements, and compares them.
std::unique_ptr<Step> make_comparing_step(std::shared_ptr<const ChangingStep> step,
                                          std::vector<Replacement> replacements);

// What a trimming step trims, in place.
struct Trimmings {
  std::vector<Column> listed{};
  Slots unlisted{};                // places within JSON that never become cells of the row
  Slot unknown_members = no_slot;  // see Schema
};

// Does what --trim has the decoders do when the changes are not wanted.
std::unique_ptr<Step> make_trimming_step(std::shared_ptr<const ChangingStep> step,
                                         Trimmings trimmings);

// Returns the steps whose changes the job lists, in their order.
std::vector<ChangingStep> changing_steps_of(const Job& job);

}  // namespace mrclean
