#pragma once

#include <memory>
#include <string_view>

#include "core/data/step.h"

namespace mrclean {

// A step whose result for a row depends on the rows before it, run as a parallel prefix scan. Each
// worker holds back the rows of its chunk and sums up their effect. Chunks then take turns, each
// only to learn its starting state and to add its effect. The rows then go on, side by side again.
class ScanStep : public Step {
 public:
  // The rows that one worker holds back. The calls come in this order, and hold() may repeat.
  class Lane {
   public:
    virtual ~Lane() = default;

    // Forgets any rows that are held.
    virtual void clear() = 0;
    // Takes the live rows. Text that lies within `lasting` stays valid until the next clear().
    virtual void hold(Batch& batch, std::string_view lasting) = 0;
    // The memory that the held rows take. It is 0 only if there are none.
    virtual size_t footprint() const = 0;
    // Is called in the order of the rows, on one worker at a time.
    virtual void carry_over() = 0;
    virtual void emit(Downstream& next) = 0;
  };

  // The step must outlive the lane.
  virtual std::unique_ptr<Lane> make_lane() = 0;
  void apply(Batch& /*batch*/) const final {}
};

}  // namespace mrclean
