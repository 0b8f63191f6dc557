#include <doctest/doctest.h>
#include <fmt/format.h>

#include "core/steps/implied_steps.h"
#include "tests/support/dice.h"
#include "tests/unit/step_table.h"

using namespace mrclean;

namespace {

// All that the census of one column has counted. If its values are kept, it reads every one.
std::string census_of(const std::string& rows, bool keeps_values) {
  StepTable table("key");
  Reading& numbers = table.schema.audit().add_reading("key", ValueType::number);
  Reading& times = table.schema.audit().add_reading("key", ValueType::time);
  table.steps.push_back(make_census_step(0, {&numbers, &times, keeps_values, std::nullopt}));
  table.run(rows);
  const Tally& tally = table.result.tally;
  std::string counts = fmt::format("{}", fmt::join(tally.counters, " "));
  for (const auto& [event, seen] : tally.events)
    counts += fmt::format(", {}: {} from {}", event, seen.count, seen.first->line);
  return counts;
}

}  // namespace

TEST_CASE("a census that reads only doubtful keys counts what one that reads them all counts") {
  const std::vector<std::string> keys = split(
      "|NA|Oslo|e|-|.|7|007|20240301|1234567890123456|12345678901234567|-5|+5| 5|5 |1.5|1,5|1,234|"
      "1.234|1,234.5|1.234,5|1e5|C505333|5th|A-1|a name of more than sixteen bytes|2024-03-01|"
      "3/4/2024|25/3/2024|3/25/2024|3/4/55|1.2.2024|16-Jul-13|Jul 16, 2013|2024-03-01 09:30:00",
      '|');
  Dice dice(1);
  for (int round = 0; round < 300; ++round) {
    std::vector<std::string> column(dice.size({1, 1, 3, 20, 300}));
    for (std::string& key : column) key = keys[dice.below(keys.size())];
    const std::string rows = join(column, ";");
    CAPTURE(rows);
    REQUIRE(census_of(rows, /*keeps_values=*/false) == census_of(rows, /*keeps_values=*/true));
  }
}
