#pragma once

#include <array>
#include <span>
#include <string_view>

#include "core/collect/accumulator.h"
#include "core/data/key_table.h"

namespace mrclean {

// One worker's groups and their states, for as long as they fit its share of the memory.
class alignas(64) GroupTable {
 public:
  // The accumulators must outlive it.
  GroupTable(const Accumulators& accumulators, size_t memory)
      : accumulators_(&accumulators), memory_(memory), table_(memory) {}

  // `keys` is indexed by Row. Returns how many rows began a group.
  size_t add(Batch& batch, std::span<const HashedKey> keys) {
    const size_t known = table_.size();
    const std::string_view empty = accumulators_->empty_state();
    std::array<KeyTable::Handle, most_rows> handles;
    std::array<char*, most_rows> states;
    table_.prefetch(batch.rows(), keys, empty.size());
    for (const Row row : batch.rows()) handles[row] = table_.find_or_add(keys[row], empty);
    for (const Row row : batch.rows()) states[row] = table_.value(handles[row]);
    accumulators_->add(batch, states.data(), texts_);
    return table_.size() - known;
  }
  bool is_full() const { return table_.footprint() + texts_.footprint() > memory_; }

  // Calls `visit(key, state)` for each group, and forgets them.
  template <typename Visit>
  void empty_into(Visit visit) {
    table_.for_each(accumulators_->empty_state().size(), visit);
    *this = GroupTable(*accumulators_, memory_);
  }

 private:
  const Accumulators* accumulators_;
  size_t memory_;
  KeyTable table_;
  Arena texts_;
};

}  // namespace mrclean
