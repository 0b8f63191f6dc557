#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <span>
#include <utility>
#include <vector>

#include "core/data/step.h"

namespace mrclean {

// Serves a step that makes several rows of one. It fills batches with the new rows and passes them
// on. The step writes only its own columns, from next_row() on, and then calls add(). The carried
// columns are copied from the old rows later, a column at a time.
class Expander {
 public:
  Expander(Batch& old_rows, Downstream& next, const Slots& carried);

  // These two belong to the new rows. The arena is cleared whenever those are passed on, which
  // add() may do.
  Field* column(Slot slot) { return out_.column(slot); }
  Arena& arena() { return out_.arena(); }

  // The new rows up to end() are made of this old one. There must be at least one.
  void begin(Row row) {
    if (!pending_.empty()) pass_discards(row);
    row_ = row;
    row_size_ = old_rows_.record(row).size + 1;
    for (const auto& [from, to] : columns_) row_size_ += from[row].size;
    count_ = 0;
  }

  size_t next_row() const { return out_.size() + waiting_; }
  // How many rows one add() may take; at least one.
  size_t room() const {
    return std::min(out_.room() - waiting_, (most_bytes - bytes_) / row_size_ + 1);
  }
  void add(size_t count = 1) {
    assert(count <= room());
    std::fill_n(&sources_[waiting_], count, row_);
    waiting_ += count;
    count_ += count;
    bytes_ += count * row_size_;
    if (waiting_ == out_.room() || bytes_ > most_bytes) flush();
  }
  // How many rows were added since begin().
  size_t count() const { return count_; }

  void end() {
    assert(count_ > 0);
    out_.tally().rows_added += count_ - 1;
  }

  // Passes on the last of the new rows. It must follow the last end().
  void finish();

 private:
  // The new rows share their text, but what later steps make of it is their own.
  static constexpr size_t most_bytes = size_t{256} << 10;

  void pass_discards(Row last);
  void complete_rows();
  void flush();

  Batch& old_rows_;
  Downstream& next_;
  Batch& out_;
  std::span<const Batch::PendingDiscard> pending_;
  std::vector<std::pair<const Field*, Field*>> columns_;  // the carried ones, old and new
  std::array<Row, most_rows> sources_;  // the old row of each new one that waits for its columns
  size_t waiting_ = 0;
  Row row_ = 0;  // the old row since begin()
  size_t row_size_ = 1;
  size_t count_ = 0;
  size_t bytes_ = 0;  // of the new rows that are not yet passed on
};

}  // namespace mrclean
