#pragma once

#include <memory>
#include <vector>

#include "core/collect/collector.h"
#include "core/collect/sort_key.h"
#include "core/data/aggregation.h"
#include "core/data/encoder.h"

namespace mrclean {

// These two end a job. They render each row before sorting it, so that the merge only copies.

// Stable. With `split`, the first key is ascending text, and each of its values gets a file.
std::unique_ptr<Collector> make_sort(std::vector<SortKey> keys, bool split, const Dialect& dialect,
                                     std::shared_ptr<const Encoder> encoder);
// Each output line once, in byte order.
std::unique_ptr<Collector> make_distinct(std::shared_ptr<const Encoder> encoder);

// These pass rows on. Only the `carried` slots survive.

// The earliest row of each key. Rows keep their positions, but come in no useful order.
std::unique_ptr<Collector> make_dedupe(std::vector<Slot> keys, std::vector<Slot> carried);
// The first `limit` rows, in the order of `keys`, of each value of `per`. Rows keep their
// positions.
std::unique_ptr<Collector> make_top(uint64_t limit, std::vector<Slot> per,
                                    std::vector<SortKey> keys, std::vector<Slot> carried,
                                    const Dialect& dialect);

struct Grouping {
  std::vector<Slot> keys;
  std::vector<Aggregation> aggregations;
  std::vector<Slot> results;  // one for each aggregation
  KeyOrder order = KeyOrder::natural;
};
// One row for each key, by key. Without keys there is always one row.
std::unique_ptr<Collector> make_group(Grouping grouping, const Dialect& dialect);

}  // namespace mrclean
