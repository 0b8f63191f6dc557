#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/tally.h"

namespace mrclean {

// A row that was read as data, though its label says that it sums up the others.
struct DoubtedTotal {
  std::string_view which;  // "first" or "last"
  uint64_t line;           // from 1
  std::string label;
  std::string advice;
};

// Finds the doubted totals in the counts of one input.
std::vector<DoubtedTotal> doubted_totals(const Tally& tally, std::optional<size_t> skip_last);

}  // namespace mrclean
