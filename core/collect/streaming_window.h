#pragma once

#include <memory>
#include <span>

#include "core/collect/aggregate.h"
#include "core/data/step.h"

namespace mrclean {

// Whether each function needs only its own row and those before it.
bool can_stream(std::span<const Aggregation> functions);

// A window over all rows, which must come in order. It gives what make_window() gives, but each
// worker holds only the rows of one chunk. Only the `carried` slots and the results go on.
std::unique_ptr<Step> make_streaming_window(std::span<const Aggregation> functions,
                                            Carried carried);

}  // namespace mrclean
