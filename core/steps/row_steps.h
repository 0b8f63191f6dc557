#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/data/aggregation.h"
#include "core/data/dialect.h"
#include "core/data/schema.h"
#include "core/data/step.h"

// The steps of `run`, each made from its option's argument. Make them in the order in which they
// will be applied. A mistake is a usage error. A step keeps no reference to what it was made from,
// but must outlive the batches that it has seen.
namespace mrclean {

std::unique_ptr<Step> make_require(std::string_view argument, Schema& schema,
                                   const Dialect& dialect);
std::unique_ptr<Step> make_fill(std::string_view argument, Schema& schema, const Dialect& dialect);
std::unique_ptr<Step> make_where(std::string_view argument, Schema& schema, const Dialect& dialect);
std::unique_ptr<Step> make_check(std::string_view argument, Schema& schema, const Dialect& dialect);
std::unique_ptr<Step> make_set(std::string_view argument, Schema& schema, const Dialect& dialect);

struct LookupTable {
  std::string file;  // for messages
  std::string key;   // a column of both the table and the job
  std::vector<std::string> names;
  std::vector<std::vector<std::string>> rows;  // each as long as `names`
};

std::unique_ptr<Step> make_lookup(const LookupTable& table, Schema& schema);

// Reads "name=f(EXPR),...", and appends the steps that leave each function's input in its slot.
// They reject a row whose input must be a number and is neither that nor null.
std::vector<Aggregation> plan_aggregations(std::string_view argument, Schema& schema,
                                           const Dialect& dialect,
                                           std::vector<std::unique_ptr<Step>>& steps);

}  // namespace mrclean
