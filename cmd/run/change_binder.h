#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cmd/run/binder.h"
#include "core/steps/change_steps.h"

namespace mrclean {

// Adds to a plan what --changes needs. The steps themselves know nothing of it: a step puts a
// column in a new slot, and another that follows compares the two. Without --changes no
// ChangeBinder is made, so a job pays nothing for this.
class ChangeBinder {
 public:
  // Make it before the first operation is bound. The binder must outlive it.
  explicit ChangeBinder(Binder& binder);

  // Binds an operation as Binder::bind() does, and adds the step that lists its changes.
  void bind(const Operation& operation);
  // Adds the steps that do and list the work of --trim. The nodes must have their implied steps.
  void add_trimming(plan::Nodes& nodes) const;

 private:
  ChangingStep new_changing_step(std::string_view label);
  std::vector<Replacement> replacements_since(const std::vector<Column>& old_columns,
                                              size_t old_nested) const;
  std::vector<Replacement> leaves_of(const std::vector<Column>& old_columns) const;
  void add_comparing_step(const ChangingStep& step, std::vector<Replacement> replacements);
  bool is_known_place(const NestedSlot& place) const;

  Binder& binder_;
  Schema& schema_;
  std::optional<ChangingStep> trimming_;
  std::set<Slot> cells_;  // the slots that have been columns, if --trim needs to know
};

}  // namespace mrclean
