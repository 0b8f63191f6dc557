#include "cmd/session/row_lists.h"

#include <utility>
#include <vector>

namespace mrclean {

RowLists::RowLists(const Settings& settings, const Job& job, std::span<const Input> inputs,
                   PerList<Output*> outputs)
    : renderer_(job, outputs.rejects != nullptr || outputs.changes != nullptr
                         ? inputs
                         : std::span<const Input>()) {
  for (const List list : all_lists) {
    if (outputs[list] != nullptr) lists_[list].emplace(settings, renderer_, *outputs[list]);
  }
}

PendingWrite RowLists::add(const ChunkResult& result) {
  std::vector<PendingWrite> writes;
  for (const List list : all_lists) {
    if (lists_[list]) writes.push_back(lists_[list]->add(result.listings[list]));
  }
  return [all = std::move(writes)] {
    for (const PendingWrite& write : all) write();
  };
}

void RowLists::finish() {
  for (const List list : all_lists) {
    if (lists_[list]) lists_[list]->finish();
  }
}

}  // namespace mrclean
