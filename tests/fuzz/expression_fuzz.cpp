// The input is an expression on the columns n, s and t, and perhaps a line end and one more row.
// It is either a usage error, or gives each row the same result alone as among the others.

#include "core/base/error.h"
#include "core/steps/row_steps.h"
#include "tests/fuzz/fuzz.h"
#include "tests/unit/step_table.h"

void mrclean::fuzz(std::string_view input) {
  if (!is_utf8(input)) return;
  const std::string_view expression = take_line(input);
  std::vector<std::string> rows{"1.50|a,é|2020-02-29 7:05", "NA||", "0|7|13/1/2020", "-1e35|x y|x"};
  std::vector<std::string> own = split(input.substr(0, input.find(';')), '|');
  own.resize(3);
  rows.push_back(join(own, "|"));

  StepTable table("n|s|t");
  try {
    table.add(make_set, "x=" + std::string(expression));
  } catch (const Error& error) {
    if (error.status() != ExitStatus::usage) throw;
    return;
  }
  const std::string together = table.run(join(rows, ";"));
  for (std::string& row : rows) row = table.run(row);
  require_same(together, join(rows, ";"));
}
