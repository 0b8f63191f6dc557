#pragma once

#include <algorithm>
#include <array>
#include <cassert>

#include "core/base/field.h"

// The profiler sorts a batch's rows into selections, and then treats each in a loop of its own.
// Filling one takes no branch, since in most columns the choice could not be predicted.
namespace mrclean {

// Some rows of a batch.
class RowSelection {
 public:
  RowSelection() {}  // NOLINT(modernize-use-equals-default): leaves the array uninitialised

  void add_if(bool is_wanted, Row row) {
    assert(size_ < rows_.size());
    rows_[size_] = row;
    size_ += is_wanted;
  }
  void add(Row row) { add_if(true, row); }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const Row* begin() const { return rows_.data(); }
  const Row* end() const { return rows_.data() + size_; }

 private:
  std::array<Row, most_rows> rows_;
  size_t size_ = 0;
};

template <typename Predicate>
RowSelection select_rows(Rows rows, Predicate is_wanted) {
  RowSelection chosen;
  for (const Row row : rows) chosen.add_if(is_wanted(row), row);
  return chosen;
}

// Both lists ascend, and `taken` is a part of `rows`.
inline RowSelection rows_without(Rows rows, Rows taken) {
  RowSelection rest;
  if (taken.size() == rows.size()) return rest;
  size_t next_taken = 0;
  for (const Row row : rows) {
    const bool is_taken = next_taken < taken.size() && taken[next_taken] == row;
    next_taken += is_taken;
    rest.add_if(!is_taken, row);
  }
  assert(next_taken == taken.size());
  return rest;
}

}  // namespace mrclean
