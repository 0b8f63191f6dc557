#pragma once

#include <cstdint>
#include <string>

#include "core/data/reason.h"

namespace mrclean {

enum class Aggregate : uint8_t { count_rows, count, sum, min, max, mean, first, last };

// One output column of --agg.
struct Aggregation {
  std::string name;
  Aggregate function = Aggregate::count_rows;
  Slot input = no_slot;  // none for count_rows
  // Each field of `input` is then a number or null. Otherwise min and max go as a sort does.
  bool numeric = false;
  bool computed = false;  // for Dialect::is_null
};

}  // namespace mrclean
