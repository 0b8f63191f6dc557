#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cmd/run/binder.h"
#include "core/steps/change_steps.h"

namespace mrclean {

// Adds to a plan what --changes needs. The steps themselves know nothing of it: a step puts a
// column in a new slot, and another that follows compares the two. Without --changes there is none
// of these, and so no cost.
class ChangeBinder {
 public:
  // Before the first operation. The binder must outlive it.
  explicit ChangeBinder(Binder& binder);

  // In place of Binder::bind().
  void bind(const Operation& operation);
  // Once the nodes have their implied steps.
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
