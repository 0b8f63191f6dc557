#pragma once

#include <cstdint>
#include <span>

#include "core/data/key_table.h"

namespace mrclean {

// Spares the sorter the rows that repeat a key which this worker saw at an earlier position.
// It may let any repeat through, and rests for a while where it finds few.
class alignas(64) RepeatFilter {
 public:
  explicit RepeatFilter(size_t memory) : memory_(memory) {}

  // Whether to call sift() on this batch.
  bool wants(const Batch& batch);
  // Takes repeats out of the live rows, and counts them as merged. `keys` is indexed by Row.
  void sift(Batch& batch, std::span<const HashedKey> keys);

 private:
  void review();

  static constexpr size_t first_review_size = size_t{2} << 20;

  size_t memory_;
  KeyTable table_;  // from a key to the earliest position at which it was seen
  uint64_t repeats_ = 0;
  size_t review_size_ = first_review_size;  // the table's size at which review() is due
  double last_yield_ = 0;                   // the repeats for each key, at the last review
  uint64_t rows_to_pass_ = 0;               // before it sifts again
};

}  // namespace mrclean
