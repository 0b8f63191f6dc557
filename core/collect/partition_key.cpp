#include "core/collect/partition_key.h"

#include <set>

namespace mrclean {

size_t count_leading(std::string_view partition, std::span<const SortEntry> entries) {
  const auto is_in = [&](const SortEntry& entry) {
    return partition_of(entry.record) == partition;
  };
  return static_cast<size_t>(std::ranges::partition_point(entries, is_in) - entries.begin());
}

size_t count_trailing(std::string_view partition, std::span<const SortEntry> entries) {
  const auto is_before = [&](const SortEntry& entry) {
    return partition_of(entry.record) != partition;
  };
  return static_cast<size_t>(entries.end() - std::ranges::partition_point(entries, is_before));
}

PartitionedRows::PartitionedRows(const Slots& keys, const Slots& carried)
    : key_count_(keys.size()) {
  std::set<Slot> others(carried.begin(), carried.end());
  for (const Slot key : keys) {
    const bool is_carried = others.contains(key);
    others.erase(key);
    keys_.push_back(is_carried ? key : no_slot);
    if (is_carried) carried_keys_.push_back(key);
  }
  while (!keys_.empty() && keys_.back() == no_slot) keys_.pop_back();
  others_.assign(others.begin(), others.end());
}

}  // namespace mrclean
