#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cmd/spark/messages.h"
#include "core/input/inputs.h"

namespace mrclean::spark {

// Lists each task's splits. Small files share a task. There is always one task, which may have
// nothing to read.
std::vector<std::vector<Split>> cut_into_tasks(std::span<const Input> inputs, uint64_t split_size);

// Narrows an input to one of its splits. Together the splits hold each record once, and some may be
// empty: where no record surely begins, the split before goes on. With `has_footer`, the last that
// is not empty is long enough to hold any footer.
Input input_for_split(Input whole, uint64_t index, uint64_t split_size, bool has_footer);

}  // namespace mrclean::spark
