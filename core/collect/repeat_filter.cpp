#include "core/collect/repeat_filter.h"

#include <algorithm>

namespace mrclean {

bool RepeatFilter::wants(const Batch& batch) {
  rows_to_pass_ -= std::min<uint64_t>(rows_to_pass_, batch.rows().size());
  return rows_to_pass_ == 0;
}

void RepeatFilter::sift(Batch& batch, std::span<const HashedKey> keys) {
  constexpr std::string_view never = "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";  // the greatest position
  const size_t longest_key = memory_ / 8;
  const size_t before = batch.rows().size();
  table_.prefetch(batch.rows(), keys, 0);
  batch.narrow([&](Row row) {
    if (keys[row].key.size() > longest_key) return true;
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

// The table may double while it finds many repeats for its size, or clearly more than it did.
// Otherwise it starts again empty, after a rest if it found few. Against a table that always fills
// its memory, this takes 13% off a --dedupe of unique keys, and 35% off one of unique rows.
void RepeatFilter::review() {
  constexpr double paying_yield = 0.5;
  constexpr double promising_growth = 1.5;
  constexpr double noise = 0.005;
  constexpr uint64_t resting_rows_for_each_key = 64;

  const double yield = static_cast<double>(repeats_) / static_cast<double>(table_.size());
  const bool pays = yield > paying_yield;
  const bool is_promising = yield > promising_growth * last_yield_ + noise;
  if ((pays || is_promising) && review_size_ < memory_) {
    review_size_ *= 2;
    last_yield_ = yield;
    return;
  }
  const uint64_t rest = pays ? 0 : resting_rows_for_each_key * table_.size();
  *this = RepeatFilter(memory_);
  rows_to_pass_ = rest;
}

}  // namespace mrclean
