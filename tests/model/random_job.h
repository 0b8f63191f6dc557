#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/model/trial.h"

// The steps of a random job for `run`, on the columns k (a key), g (a few values), n (a number)
// and t (text). Each function adds its options to the trial's words.
namespace naive {

struct Table {
  Texts columns;
  std::vector<Object> rows;
};

using RowStep = std::function<Fate(Object& row)>;

std::vector<RowStep> choose_row_steps(mrclean::Trial& trial, Texts& columns);

void dedupe(mrclean::Trial& trial, Table& table);
void group(mrclean::Trial& trial, Table& table);
void sort(mrclean::Trial& trial, Table& table);
void top(mrclean::Trial& trial, Table& table);

// Rejects a row whose n is needed as a number and is none.
Fate needs_number(Object& row);

}  // namespace naive
