#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/model/naive_table.h"
#include "tests/model/trial.h"

// A random job for `run`. Each function adds its options to the trial's words.
namespace naive {

// It may leave rows in `parts`, which then go on in the row's place.
using RowStep = std::function<Fate(Row& row)>;

// Some row steps. The table has their columns from then on, and its rows have been through them.
class RandomRowSteps {
 public:
  RandomRowSteps(mrclean::Trial& trial, Table& table);

  // Takes a row through the steps, from one on, and into the table.
  void apply(Row row, size_t step = 0) const;

 private:
  mrclean::Trial& trial_;
  Table& table_;
  std::vector<RowStep> steps_;
  std::map<size_t, std::string> rules_;  // of the steps that are checks
};

// Steps of every kind in any order, each run on the whole table before the next is chosen.
void add_random_steps(mrclean::Trial& trial, Table& table);

// By one or two keys, in any kind of join.
void join_random_table(mrclean::Trial& trial, Table& table, const Texts& keys);

RowStep set_by_function(mrclean::Trial& trial, Table& table);
// What a step does that gives a column another name. The caller adds its words.
RowStep renaming(Table& table, const std::string& old, const std::string& name);
// One that takes a list of columns or changes the table's shape. Null if the table does not suit
// it.
RowStep choose_shaping_step(mrclean::Trial& trial, Table& table);
RowStep choose_row_step(mrclean::Trial& trial, Table& table);

inline std::string any_of(mrclean::Trial& trial, const Texts& names) {
  return names[trial.dice.below(names.size())];
}

}  // namespace naive
