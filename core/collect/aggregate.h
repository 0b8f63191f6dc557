#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/collect/sort_key.h"

namespace mrclean {

class Accumulator;
struct Aggregation;

// One row of the table of the functions that --agg and --window take.
struct AggregateFunction {
  enum class Input : uint8_t {
    none,
    optional,  // without one, it takes the rows themselves
    any,
    number,      // other values reject their rows
    comparable,  // numbers, times, or the text that a function gives
  };
  enum class Method : uint8_t {
    accumulator,  // rows are folded into a small state, in any order
    quantile,     // these walk the sorted values; see ValueSeries
    count_distinct,
    mode,
    join,
    row_number,  // the rest run along a window's rows
    previous,
    next,
    fill_down,
    running_sum,
  };
  enum class Parameter : uint8_t { none, fraction, separator };  // a constant after the input

  std::string_view name;
  Input input;
  Method method;
  std::optional<ValueType> result{};  // unless it is the type of the input
  Parameter parameter = Parameter::none;
  bool depends_on_order = false;
  std::unique_ptr<Accumulator> (*make_accumulator)(const Aggregation&) = nullptr;

  // Returns how it is called, as in "quantile(x, p)".
  std::string synopsis() const;
  bool needs_all_values() const { return method != Method::accumulator && !is_running(); }
  bool is_running() const { return method >= Method::row_number; }
};

std::span<const AggregateFunction> aggregate_functions();
// The name must be in the table.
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
  Decimal fraction{5, 1};        // of a quantile; that of the median by default
  std::string separator{};       // of join()

  // Whether the result depends on the order of the rows. It does for min() and max() of texts,
  // which give the first of those that sort alike.
  bool heeds_order() const {
    const bool picks_text =
        function->input == AggregateFunction::Input::comparable && kind == ValueType::field;
    return function->depends_on_order || picks_text;
  }
};

// The failure of a result that no Decimal can hold.
Error too_many_digits(const Aggregation& aggregation);

}  // namespace mrclean
