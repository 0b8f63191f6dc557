#include "core/collect/repeat_filter.h"

#include <algorithm>

namespace mrclean {

bool RepeatFilter::wants(const Batch& batch) {
  rows_to_pass_ -= std::min<uint64_t>(rows_to_pass_, batch.rows().size());
  return rows_to_pass_ == 0;
}

void RepeatFilter::sift(Batch& batch, std::span<const HashedKey> keys) {
  const size_t before = batch.rows().size();
  for (const Row row : batch.rows()) table_.prefetch(keys[row].hash);
  batch.narrow([&](Row row) {
    const uint64_t position = batch.position(row);
    uint64_t& earliest = table_.find_or_add(keys[row], position).number;
    if (earliest < position) return false;
    earliest = position;
    return true;
  });
  batch.tally().merged += before - batch.rows().size();
  repeats_ += before - batch.rows().size();

  constexpr size_t trial_size = size_t{4} << 20;
  if (table_.footprint() < std::min(trial_size, memory_)) return;
  const bool pays = repeats_ * 16 > table_.size();
  if (pays && table_.footprint() < memory_) return;
  if (!pays) rows_to_pass_ = 32 * table_.size();
  table_.clear();
  repeats_ = 0;
}

}  // namespace mrclean
