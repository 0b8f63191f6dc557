#pragma once

#include <cstdint>

#include "core/profile/profile.h"

namespace mrclean {

// Whether each of the column's values was checked against all the others.
inline bool has_exact_repeats(const ColumnProfile& column) {
  return !column.estimated || column.key_values == column.values;
}

// The different texts among the column's values, exactly where that is known.
inline uint64_t count_different(const ColumnProfile& column) {
  return column.key_values == column.values ? column.values - column.repeats.count
                                            : column.distinct;
}

}  // namespace mrclean
