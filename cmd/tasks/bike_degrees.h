#pragma once

#include <cstdint>
#include <memory>

#include "core/data/step.h"

namespace mrclean::bike {

// Writes `last` minus `first`, exactly. Rejects a row unless both are numbers within ±`limit`.
std::unique_ptr<Step> make_degree_change(Slot first, Slot last, uint32_t limit, char decimal_point,
                                         Slot target);

}  // namespace mrclean::bike
