#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/data/slot.h"

namespace mrclean::bike {

// Which of our columns each name of a header is, or no_slot. Where several could be one column,
// the most telling name gets it: a station's name before its id.
std::vector<Slot> match_header(std::span<const std::string_view> names);

}  // namespace mrclean::bike
