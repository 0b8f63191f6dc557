#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>

#include "cmd/session/command.h"
#include "core/data/schema.h"
#include "core/plan/node.h"

namespace mrclean {

// Follows the dates of joined columns through the steps that copy them. Their order was guessed
// from the table's first rows, so a note on that guess must name the table and not the input.
class DateSources {
 public:
  // Says that a join fills this slot from a table.
  void add_joined(Slot slot, const SideTable& table) { of_slots_[slot] = &table; }
  // Call it for each node, in order, once the node's slots are filled in.
  void follow(const plan::Node& node, Schema& schema);

  // See Plan::date_sources.
  const std::map<size_t, const SideTable*>& of_readings() const { return of_readings_; }

 private:
  std::optional<const SideTable*> source_of(const std::string& name, const Slots& reads,
                                            const Schema& schema) const;

  // The job's own input has no entry in these, and null stands for several sources.
  std::map<Slot, const SideTable*> of_slots_;
  std::map<size_t, const SideTable*> of_readings_;
  size_t readings_seen_ = 0;
};

}  // namespace mrclean
