#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "core/data/key_table.h"
#include "core/profile/cases.h"
#include "core/sort/sorter.h"

namespace mrclean {

// Exact counts of repeats, by way of a sorter. Each value of a column, and the hash of each row, is
// a record:
//
//   key:    | hash: 32 bits | size: 8 bits | column: 24 bits | text | position |
//   value:  | size of the position | origin | sample |
//
// The rows are a column of their own, after the others.
class Repeats {
 public:
  static constexpr size_t longest_text = 64;

  // `sample` is empty if the text will do for one. Both are padded.
  static void add(Sorter::Lane& lane, uint32_t column, const HashedKey& value,
                  const RowPlace& place, std::string_view sample);

  explicit Repeats(size_t workers = 0) : firsts_(workers), counts_(workers) {}

  // As a Collector's.
  void carry_over(size_t worker, const Shard& shard);
  void count(size_t worker, const Shard& shard);

  Cases of(uint32_t column) const;

 private:
  Bytes last_;
  std::vector<Bytes> firsts_;  // the value before each worker's shard
  std::vector<std::map<uint32_t, Cases>> counts_;
};

}  // namespace mrclean
