#include "core/collect/repeat_filter.h"

#include <algorithm>

namespace mrclean {

bool RepeatFilter::wants(const Batch& batch) {
  rows_to_pass_ -= std::min<uint64_t>(rows_to_pass_, batch.rows().size());
  return rows_to_pass_ == 0;
}

void RepeatFilter::sift(Batch& batch, std::span<const HashedKey> keys) {
  constexpr std::string_view never = "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";
  const size_t before = batch.rows().size();
  table_.prefetch(batch.rows(), keys, 0);
  batch.narrow([&](Row row) {
    if (keys[row].key.size() > memory_ / 8) return true;
    // The parts of one row come to one worker, in order.
    const uint64_t position = batch.position(row).row;
    char* earliest = table_.value(table_.find_or_add(keys[row], never));
    if (load<uint64_t>(earliest) <= position) return false;
    store(earliest, position);
    return true;
  });
  batch.tally().merged += before - batch.rows().size();
  repeats_ += before - batch.rows().size();
  if (table_.footprint() >= std::min(review_size_, memory_)) review();
}

// The table may double while repeats outnumber its keys, or are clearly catching up with them.
void RepeatFilter::review() {
  const double yield = static_cast<double>(repeats_) / static_cast<double>(table_.size());
  const bool pays = yield > 0.5;
  if ((pays || yield > 1.5 * last_yield_ + 0.005) && review_size_ < memory_) {
    review_size_ *= 2;
    last_yield_ = yield;
    return;
  }
  const uint64_t rest = pays ? 0 : 64 * table_.size();
  *this = RepeatFilter(memory_);
  rows_to_pass_ = rest;
}

}  // namespace mrclean
