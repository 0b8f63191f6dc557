#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/collect/sort_key.h"

namespace mrclean {

class Accumulator;
struct Aggregation;

// One row of the table of the functions that --agg and --window take.
struct AggregateFunction {
  enum class Input : uint8_t {
    none,
    optional,    // without one, it takes the rows themselves
    any,         // and its result is of the same type, unless `gives_number`
    number,      // other values reject their rows
    comparable,  // numbers, times, or the text that a function gives
  };
  enum class Method : uint8_t {
    accumulator,  // rows are folded into a small state, in any order
    row_number,   // the rest run along a window's rows
    previous,
    fill_down,
    running_sum,
  };

  std::string_view name;
  Input input;
  Method method;
  bool gives_number = false;
  bool depends_on_order = false;
  std::unique_ptr<Accumulator> (*make_accumulator)(const Aggregation&) = nullptr;

  bool is_running() const { return method >= Method::row_number; }
};

std::span<const AggregateFunction> aggregate_functions();
// It must be in the table.
const AggregateFunction& aggregate_function(std::string_view name);

// One output column of --agg or --window. An earlier step has rejected the rows whose input is not
// of `kind`.
struct Aggregation {
  std::string name;
  const AggregateFunction* function = nullptr;
  Slot input = no_slot;
  ValueType kind = ValueType::number;  // of the result. Text is ordered as a sort does.
  Slot result = no_slot;
  std::vector<SortKey> order{};  // of the rows; those that tie in it stand by position
};

}  // namespace mrclean
