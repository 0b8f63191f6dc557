#pragma once

#include "core/sort/sorter.h"

namespace mrclean {

// Merges a sorter of one worker into shards that depend only on its records, and not on the order
// in which they came. Rows may be numbered by shard, and a task that a cluster runs again must
// number them the same: later tasks may have taken some rows from each attempt.
void merge_into_steady_shards(Sorter& sorter, const Sorter::Visit& visit);

}  // namespace mrclean
