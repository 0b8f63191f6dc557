#include <optional>

#include "core/plan/passes.h"
#include "core/steps/implied_steps.h"

namespace mrclean::plan {
namespace {

// A place in the plan for each slot. A place is the number of nodes before it. Slots that were
// written in an earlier part of the job have none.
using Places = std::vector<std::optional<size_t>>;

Places places_of_writes(const Nodes& nodes, const Slots& source, size_t slot_count) {
  Places places(slot_count);
  for (const Slot slot : source) places[slot] = 0;
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const Slot slot : nodes[i].writes) places[slot] = i + 1;
  }
  return places;
}

// Returns, for each place, the first node from there on that takes rows out of their batch.
std::vector<size_t> ends_of_batches(const Nodes& nodes) {
  std::vector<size_t> ends(nodes.size() + 1, nodes.size());
  for (size_t after = nodes.size(); after > 0; --after) {
    const size_t i = after - 1;
    const bool ends_batch = nodes[i].is<Gathering>() || nodes[i].is<Expansion>();
    ends[i] = ends_batch ? i : ends[i + 1];
  }
  return ends;
}

// Returns, for each slot, the first node that orders rows by it.
Places first_orderings(const Nodes& nodes, size_t slot_count) {
  Places firsts(slot_count);
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (!nodes[i].is<Ordering>()) continue;
    for (const SortKey& key : std::get<Ordering>(nodes[i].action).keys) {
      if (!firsts[key.slot]) firsts[key.slot] = i;
    }
  }
  return firsts;
}

Node nested_node(const NestedSlot& nested, FieldStyle style) {
  Node node{.action = RowStep{make_nested_step(nested, style)}, .writes = {nested.slot}};
  if (nested.action != NestedSlot::Action::decoded) node.reads.push_back(nested.parent);
  if (nested.value != no_slot) node.reads.push_back(nested.value);
  node.needs_origins = nested.action == NestedSlot::Action::set;
  return node;
}

// `implied` has the nodes for each place. They join the section of the node before them.
Nodes interleave(Nodes nodes, std::vector<Nodes> implied, uint32_t first_section) {
  Nodes all;
  for (size_t place = 0; place <= nodes.size(); ++place) {
    const uint32_t section = all.empty() ? first_section : all.back().section;
    for (Node& node : implied[place]) {
      node.section = section;
      all.push_back(std::move(node));
    }
    if (place < nodes.size()) all.push_back(std::move(nodes[place]));
  }
  return all;
}

}  // namespace

void add_implied_steps(Nodes& nodes, const Source& source, const Schema& schema, FieldStyle style) {
  Places written = places_of_writes(nodes, source.slots, schema.slot_count());
  std::vector<Nodes> implied(nodes.size() + 1);
  for (const NestedSlot& nested : schema.nested_slots()) {
    const std::optional<size_t> place = written[nested.after];
    written[nested.slot] = place;
    if (place) implied[*place].push_back(nested_node(nested, style));
  }

  const std::vector<size_t> batch_ends = ends_of_batches(nodes);
  const Places ordered_at = first_orderings(nodes, schema.slot_count());
  for (auto [slot, census] : schema.censuses()) {
    const std::optional<size_t> place = written[slot];
    if (!place) continue;
    // A sort can use the values that the census has read, unless their batch is gone by then.
    if (ordered_at[slot] && *ordered_at[slot] < batch_ends[*place]) census.keeps_values = true;
    implied[*place].push_back(
        {.action = RowStep{make_census_step(slot, census)},
         .reads = {slot},
         .needs_origins = census.numbers != nullptr || census.times != nullptr});
  }

  nodes = interleave(std::move(nodes), std::move(implied), source.section);
}

}  // namespace mrclean::plan
