#pragma once

#include <memory>
#include <vector>

#include "core/collect/sort_key.h"
#include "core/engine/collector.h"

namespace mrclean {

// Settles several unique keys at once. Row after row, a row takes all of its keys if it is eligible
// and none of them is taken, and otherwise takes none. So what one key allows depends on the
// others, and they cannot be settled one by one.
struct KeyClaims {
  struct Key {
    Slot value;     // a whole number that stands for the key's value; empty if the row has none
    Slot is_taken;  // the result: 1 if an earlier row has taken that value, and otherwise 0
  };

  std::vector<Key> keys;
  Slot is_eligible;  // 1 or 0
};

// The rows come in `order`, and are numbered anew. Besides the rows, it holds for each key a bit
// for each number up to the greatest value. On a cluster, one task sees all the rows.
std::unique_ptr<Collector> make_key_claims(KeyClaims claims, std::vector<SortKey> order,
                                           Carried carried);

}  // namespace mrclean
