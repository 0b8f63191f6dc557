#include "tests/model/random_job.h"

#include <algorithm>
#include <utility>

#include "tests/model/random_gatherings.h"

namespace naive {

using mrclean::Trial;

RandomRowSteps::RandomRowSteps(Trial& trial, Table& table) : trial_(trial), table_(table) {
  std::vector<Row> rows = std::exchange(table.rows, {});  // steps keep a copy of the table
  steps_.resize(trial.dice.below(4));
  for (size_t i = 0; i < steps_.size(); ++i) {
    steps_[i] = choose_row_step(trial, table);
    const std::string& option = trial.words[trial.words.size() - 2];
    if (option != "--check") continue;
    rules_[i] = trial.words.back();
    if (trial.dice.percent(50)) {
      rules_[i] = trial.dice.pick({"one", "two"});
      trial.words.back().insert(0, rules_[i] + ": ");
    }
  }
  for (Row& row : rows) apply(std::move(row));
}

void RandomRowSteps::apply(Row row, size_t step) const {
  if (step == steps_.size()) return table_.rows.push_back(std::move(row));
  Fate fate = rules_.contains(step) ? Fate{} : steps_[step](row);
  // Neighbouring checks are one step, which rejects a row with all the rules that it breaks.
  for (size_t check = step; rules_.contains(check); ++check) {
    step = check;
    const Fate own = steps_[check](row);
    if (fate.reason.empty()) fate = own;
    if (!own.reason.empty() && std::ranges::count(fate.failed, rules_.at(check)) == 0)
      fate.failed.push_back(rules_.at(check));
  }
  if (!trial_.account.keeps(row.source, fate)) return;
  if (row.parts.empty()) return apply(std::move(row), step + 1);
  trial_.account.add(row.parts.size() - 1);
  for (const Object& part : row.parts) apply({part, row.source}, step + 1);
}

void add_random_steps(Trial& trial, Table& table) {
  Gatherings gatherings(trial, table);
  for (size_t count = trial.dice.size({0, 1, 2, 2, 3, 4, 6}); count > 0; --count) {
    gatherings.add_one();
    if (trial.dice.percent(50)) RandomRowSteps(trial, table);
  }
}

}  // namespace naive
