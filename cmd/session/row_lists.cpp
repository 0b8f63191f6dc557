#include "cmd/session/row_lists.h"

#include <utility>
#include <vector>

namespace mrclean {
namespace {

// A renderer prepares text for each input, which a run without lists need not pay for.
std::span<const Input> inputs_to_name(std::span<const Input> inputs, PerList<Output*> outputs) {
  if (outputs.rejects == nullptr && outputs.changes == nullptr) return {};
  return inputs;
}

}  // namespace

RowLists::RowLists(const Settings& settings, const Job& job, std::span<const Input> inputs,
                   PerList<Output*> outputs)
    : renderer_(job, inputs_to_name(inputs, outputs)) {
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
