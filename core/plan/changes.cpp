#include <set>

#include "core/plan/passes.h"
#include "core/steps/change_steps.h"

// --changes lists in input order. Until a step gathers rows, they come in that order, and so the
// lines can stream. But a step that makes several rows of one works on a batch at a time. If cells
// are changed on both sides of it, the order in which the lines come depends on where batches end,
// so then all lines are sorted.
namespace mrclean::plan {
namespace {

// Makes the nodes that trim.
class TrimmingNodes {
 public:
  TrimmingNodes(const Schema& schema, const ChangingStep& step, const std::set<Slot>& cells)
      : schema_(schema), step_(step), cells_(cells) {}

  Node for_decoded_slots(uint32_t section) const {
    Trimmings trimmings{.listed = schema_.used_inputs(),
                        .unknown_members = schema_.used_unknown_members()};
    for (const InputPlace& place : schema_.used_places()) add_place(place.slot, trimmings);
    return node_for(std::move(trimmings), section);
  }

  Node for_place(Slot slot, uint32_t section) const {
    Trimmings trimmings;
    add_place(slot, trimmings);
    return node_for(std::move(trimmings), section);
  }

 private:
  void add_place(Slot slot, Trimmings& trimmings) const {
    if (cells_.contains(slot)) {
      trimmings.listed.push_back({schema_.name_of(slot), slot});
    } else {
      trimmings.unlisted.push_back(slot);
    }
  }

  Node node_for(Trimmings trimmings, uint32_t section) const {
    Slots reads = trimmings.unlisted;
    for (const Column& column : trimmings.listed) reads.push_back(column.slot);
    if (trimmings.unknown_members != no_slot) reads.push_back(trimmings.unknown_members);
    const auto step = std::make_shared<ChangingStep>(step_);
    return {.action = RowStep{make_trimming_step(step, std::move(trimmings))},
            .reads = std::move(reads),
            .section = section,
            .needs_origins = true,
            .changes = step};
  }

  const Schema& schema_;
  const ChangingStep& step_;
  const std::set<Slot>& cells_;
};

}  // namespace

void add_trimming_steps(Nodes& nodes, const Schema& schema, const ChangingStep& step,
                        const std::set<Slot>& cells) {
  std::set<Slot> places;
  for (const NestedSlot& nested : schema.nested_slots()) {
    if (nested.action == NestedSlot::Action::get) places.insert(nested.slot);
  }
  const TrimmingNodes trimming(schema, step, cells);
  Nodes all;
  all.push_back(trimming.for_decoded_slots(0));
  for (Node& node : nodes) {
    const Slots writes = node.writes;
    const uint32_t section = node.section;
    all.push_back(std::move(node));
    for (const Slot slot : writes) {
      if (places.contains(slot)) all.push_back(trimming.for_place(slot, section));
    }
  }
  nodes = std::move(all);
}

void place_changes(const Nodes& nodes) {
  uint32_t level = 0;
  std::set<uint32_t> first_levels;  // at which the first section changes cells
  for (const Node& node : nodes) {
    if (node.is<Expansion>() || node.may_multiply) ++level;
    if (!node.changes) continue;
    node.changes->section = node.section;
    node.changes->level = level;
    if (node.section == 0) first_levels.insert(level);
  }
  for (const Node& node : nodes) {
    if (node.changes) node.changes->comes_in_order = node.section == 0 && first_levels.size() == 1;
  }
}

}  // namespace mrclean::plan
