#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/collect/accumulator.h"
#include "core/collect/sort_key.h"
#include "core/engine/collector.h"

namespace mrclean {

// A collector passes only the `carried` slots on to the next stage, unless its comment names more.

// A stable sort, which numbers the rows anew. A first key of ascending text is passed on too.
std::unique_ptr<Collector> make_sort(std::vector<SortKey> keys, Carried carried);

// Gives each text of `slot` once, in byte order.
std::unique_ptr<Collector> make_distinct(Slot slot);

// Which rows to keep of those that have the same text in `keys`.
struct BestRows {
  Slots keys;
  std::vector<SortKey> order{};  // rows that tie in it stand by position
  uint64_t limit = 1;
  bool merges = true;  // whether the other rows count as merged, and not as dropped
  Slots whole_row{};   // if given, it stands for the keys of a row in which all those are null
  bool keeps_last = false;
};

// Rows keep their positions, but come in no useful order.
std::unique_ptr<Collector> make_best_rows(BestRows wanted, Carried carried);

struct Grouping {
  Slots keys;
  Slots key_results;
  std::vector<Type> key_types;
  std::vector<Aggregation> aggregations;
  // The order of the groups, if any. It goes by the text alone, with a decimal point.
  std::optional<KeyOrder> order = KeyOrder::natural;
};

// Gives a row for each key, in order, with the keys and the results. Without keys there is always
// one.
std::unique_ptr<Collector> make_group(Grouping grouping);

// Does the work of make_group() where an aggregation needs all of its values. Its rows come in no
// useful order.
std::unique_ptr<Collector> make_sorted_group(Grouping grouping);

// Figures of the rows that have the same text in `keys`, for each of those rows.
struct Window {
  Slots keys;
  std::vector<Aggregation> functions;
  std::vector<SortKey> order{};  // rows that tie in it stand by position
};

// Without keys, rows come in the window's order and are numbered anew. Otherwise they keep their
// positions, but come in no useful order.
std::unique_ptr<Collector> make_window(Window window, Carried carried);

}  // namespace mrclean
