#pragma once

#include <memory>
#include <shared_mutex>
#include <string>
#include <vector>

#include "core/collect/aggregate.h"
#include "core/data/key_table.h"
#include "core/data/step.h"

// A pivot is two groups. The first has the pivot's column among its keys, and gives a row for each
// cell. The second strings the cells of each output row together in one field. Neither needs to
// know the column's values, so those can be found on the way. A last step spreads the cells over
// their columns.
//
// A pivot of a few listed values is one group instead, with an aggregate for each cell, whose input
// is masked to the rows of that cell's value.
namespace mrclean {

inline constexpr size_t most_pivot_values = 10'000;

// The values that a pivot's column turns out to have.
class PivotValues {
 public:
  explicit PivotValues(std::string column) : column_(std::move(column)) {}

  // Notes the values of a batch. All workers call it at once. `labels` is what make_label_step()
  // has made of `values`. Throws past the limit.
  void note(Batch& batch, Slot values, Slot labels);
  // Returns the labels of all that are noted, as --sort would order the values.
  std::vector<std::string> in_order() const;

 private:
  struct Value {
    std::string sort_key;
    std::string label;
  };

  std::string column_;
  std::shared_mutex mutex_;  // guards the rest
  KeyTable known_;
  std::vector<Value> found_;
};

// Gives each value its label, which is its text, or "null". `found` may be null.
std::unique_ptr<Step> make_label_step(Slot values, Slot labels, std::shared_ptr<PivotValues> found);
// Packs a row of the first group, which is its label and then its results.
std::unique_ptr<Step> make_cell_step(Slots label_and_results, Slot cell);
// Strings cells together, in no order.
const AggregateFunction& cell_list_function();
// Puts each cell's results in their columns. `columns` has a slot for each result of each label.
// Cells of other labels are passed over.
std::unique_ptr<Step> make_spread_step(Slot cells, const std::vector<std::string>& labels,
                                       size_t result_count, Slots columns);

// Sets `masked` to the numbers of the rows that have that label, and to null in the others.
std::unique_ptr<Step> make_masking_step(Slot labels, const std::string& label, Slot numbers,
                                        Slot masked);

}  // namespace mrclean
