#pragma once

#include <span>
#include <vector>

#include "core/collect/accumulator.h"
#include "core/input/inputs.h"

namespace mrclean {

// The functions that run along the rows of a window's group, in order.
class RunningFunctions {
 public:
  // What one function knows of the rows so far.
  struct State {
    Number number;
    Field field{FieldKind::null};
  };

  void push_back(const Aggregation& function) { functions_.push_back(function); }
  size_t size() const { return functions_.size(); }

  // Packs what they need of each row, one after another.
  class Writer {
   public:
    Writer(const RunningFunctions& functions, Batch& batch);
    size_t longest(Row row) const;
    char* pack(char* out, Row row) const;

   private:
    struct Input {
      const Number* numbers;
      const Field* fields;
      const Type* type;
    };
    std::vector<Input> inputs_;
  };

  // Takes in a row, whose packed inputs must outlive the states, and returns the end of those.
  // With a batch, it writes the results of that one's next row: fields in place, and the others
  // in `numbers`, which has an array for each function.
  const char* advance(const char* packed, std::span<State> states, Batch* batch,
                      std::span<Number* const> numbers) const;
  // Before the batch is flushed.
  void set_numbers(Batch& batch, std::span<Number* const> numbers) const;

 private:
  std::vector<Aggregation> functions_;
};

}  // namespace mrclean
