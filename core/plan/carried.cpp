#include "core/plan/passes.h"

namespace mrclean::plan {
namespace {

Slots* carried_by(Node& node) {
  if (auto* gathering = std::get_if<Gathering>(&node.action)) return gathering->carried.get();
  if (auto* expansion = std::get_if<Expansion>(&node.action)) return expansion->carried.get();
  return nullptr;
}

}  // namespace

void find_carried_slots(Nodes& nodes, const Source& source, size_t slot_count) {
  std::vector<size_t> last_read(slot_count, 0);
  for (size_t i = 0; i < nodes.size(); ++i) {
    for (const Slot slot : nodes[i].reads) last_read[slot] = i;
  }
  std::vector<bool> is_written(slot_count);
  for (const Slot slot : source.slots) is_written[slot] = true;
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (Slots* carried = carried_by(nodes[i])) {
      for (Slot slot = 0; slot < slot_count; ++slot) {
        if (is_written[slot] && last_read[slot] > i) carried->push_back(slot);
      }
    }
    for (const Slot slot : nodes[i].writes) is_written[slot] = true;
  }
}

}  // namespace mrclean::plan
