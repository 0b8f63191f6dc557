#pragma once

#include "core/data/batch.h"

namespace mrclean {

// Changes or discards rows. All workers call one step at once, so it keeps no state of its own:
// new text and scratch space come from the batch's arena.
class Step {
 public:
  virtual ~Step() = default;
  virtual void apply(Batch& batch) const = 0;
};

}  // namespace mrclean
