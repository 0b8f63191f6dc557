#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "core/data/batch.h"

namespace mrclean {

// The steps that follow one, and then the sink. Each worker has its own.
class Downstream {
 public:
  virtual void push(Batch& batch) = 0;
  // Returns an empty batch, for a step that adds rows. The step clears it after each push().
  virtual Batch& spare_batch() = 0;
  // Returns the position of the next of the rows that are made of the one at `whole`.
  Position next_part(Position whole) {
    last_ = {whole.row, whole.row == last_.row ? last_.part + 1 : 0};
    return last_;
  }

 protected:
  ~Downstream() = default;

 private:
  Position last_{UINT64_MAX};
};

// Changes, discards or adds rows. All workers call one step at once, so it keeps no state of its
// own: new text and scratch space come from the batch's arena.
class Step {
 public:
  virtual ~Step() = default;
  virtual void apply(Batch& batch) const = 0;
  // This is called after apply(). A step that adds rows pushes other batches in place of this one,
  // and returns true.
  virtual bool pass_on(Batch& /*batch*/, Downstream& /*next*/) const { return false; }
};

// Makes a step that is just a function of the batch.
template <typename Apply>
std::unique_ptr<Step> make_step(Apply apply) {
  struct FunctionStep final : Step {
    explicit FunctionStep(Apply function) : apply_(std::move(function)) {}
    void apply(Batch& batch) const override { apply_(batch); }
    Apply apply_;
  };
  return std::make_unique<FunctionStep>(std::move(apply));
}

}  // namespace mrclean
