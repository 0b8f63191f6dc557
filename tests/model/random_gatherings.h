#pragma once

#include <string>
#include <vector>

#include "tests/model/random_job.h"

namespace naive {

// One or two of the columns, in either order.
Texts some_columns(mrclean::Trial& trial, Texts columns);

// Random steps that gather rows. Each adds its options to the trial's words, and is run on the
// table.
class Gatherings {
 public:
  Gatherings(mrclean::Trial& trial, Table& table) : trial_(trial), table_(table) {}

  void add_one();

 private:
  // Choosing steps, and those that pick or order rows, in random_gatherings.cpp.
  void begin(const std::string& kind);
  void add_either_way(const Texts& lead, const Texts& companion);
  void dedupe();
  void sort();
  void top();

  // The steps that compute aggregates, in random_aggregates.cpp.
  void group();
  void pivot();
  std::vector<std::vector<Row>> take_groups(const Texts& keys);
  void end_groups(const Texts& keys);
  void window();

  mrclean::Trial& trial_;
  Table& table_;
  std::string last_kind_;
  size_t last_end_ = 0;  // where the last such step ends in the words
};

}  // namespace naive
