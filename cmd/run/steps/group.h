#pragma once

#include <vector>

#include "cmd/run/steps/aggregates.h"

namespace mrclean {

enum class GroupOrder : uint8_t { by_keys, any };

struct GroupRows {
  std::vector<Column> columns;  // the keys, and then the results
  std::vector<SortKey> order;   // by which they are still to be sorted
};

// Adds the node that groups the rows. The job's columns stay as they were until continue_with().
GroupRows add_group(const std::vector<Column>& keys, std::vector<BoundAggregate> functions,
                    GroupOrder order, Binder& binder);
// Makes the groups the job's rows. The first `key_count` of their columns are keys.
void continue_with(GroupRows rows, size_t key_count, Binder& binder);

// Groups with a column for each value of another, and goes on with those rows.
void add_pivot(const WrittenOption& pivot, const std::vector<Column>& keys,
               std::vector<BoundAggregate> functions, Binder& binder);

}  // namespace mrclean
