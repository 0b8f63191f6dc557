#include <doctest/doctest.h>
#include <fmt/format.h>

#include "core/steps/aggregate_list.h"
#include "core/steps/checks.h"
#include "core/steps/row_steps.h"
#include "tests/unit/step_table.h"

using namespace mrclean;

namespace {

std::unique_ptr<Step> make_check(std::string_view argument, Schema& schema) {
  auto checks = std::make_unique<Checks>();
  checks->add(argument, schema);
  return checks;
}

std::vector<Aggregation> plan(StepTable& table, std::string_view argument) {
  std::vector<Aggregation> planned;
  ComputedInputs computed;
  for (const AggregateCall& call : parse_aggregate_list(argument, false)) {
    BoundAggregate bound = bind_aggregate(call, table.schema, computed);
    planned.push_back(bound.aggregation);
    if (bound.step) table.steps.push_back(std::move(bound.step));
  }
  return planned;
}

}  // namespace

TEST_CASE("require drops nulls, and fill replaces them") {
  CHECK(StepTable("a|b|c").add(make_require, "a,b").run("1|2|;|2|3;1|n/a|3") ==
        "1|2|;null:a;null:b");
  CHECK(StepTable("a|b").add(make_fill, "*,a=x=y").run("NULL|1;2|") == "x=y|1;2|x=y");
  CHECK(StepTable("a").add(make_set, "a=a*2").add(make_fill, "a=0").run("1;") == "#2;#0");
  CHECK(StepTable("a").add(make_set, "a=a*2").add(make_fill, "a=007").run("") == "007");
  CHECK_THROWS_WITH(StepTable("a").add(make_fill, "a"),
                    "'a' gives no value to fill in; write column=VALUE");

  StepTable twice("a");
  twice.schema.select("a,b=a");
  CHECK(twice.add(make_fill, "b=0").run("NA") == "NA|0");
}

TEST_CASE("where drops rows, and check rejects them") {
  CHECK(StepTable("a").add(make_where, "a > 1").run("2;1;x;") == "2;filter:;bad-number:a;filter:");
  CHECK(StepTable("a").add(make_check, "a > 1 and a < 3").run("2;3") == "2;check:a");
  CHECK(StepTable("a|b").add(make_check, "a > b").run("1|2") == "check:");
}

TEST_CASE("a computed column keeps its type") {
  CHECK(StepTable("a")
            .add(make_set, "a=time(a)")
            .add(make_where, "a <= \"2017-02-01\"")
            .run("2/1/2017;2/2/2017") == "2017-02-01 00:00:00;filter:");
  CHECK(StepTable("a|b").add(make_set, "a=a+1").add(make_where, "a == b").run("1|2.0") == "#2|2.0");
  CHECK(StepTable("a").add(make_set, "a=a>1").add(make_where, "a").run("2;1") == "#true;filter:");
  CHECK(StepTable("a").add(make_set, "a=trim(a)").add(make_where, "a > 9").run(" 10") == "10");
  CHECK_THROWS_WITH(StepTable("a").add(make_set, "a >= 1"),
                    "the column to set is missing; write name=EXPRESSION\n  a >= 1\n  ^");
}

TEST_CASE("a dialect applies to fields, and not to computed numbers") {
  StepTable table("a", {Nulls({"0"}), ','});
  table.add(make_set, "a=a - 0.5").add(make_set, "a=a + 1");
  CHECK(table.run("12,25;0,5;0;1.5;NA") == "#12.75;#1;~;bad-number:a;bad-number:a");
}

TEST_CASE("aggregations get names, and their inputs get slots") {
  StepTable table("a|b");
  const auto planned =
      plan(table, "count(), max(a), `a sum`=sum(round(a, 0)), t=min(time(b)), last(b)");
  std::vector<Column> inputs;
  std::string summary;
  for (const Aggregation& each : planned) {
    summary += fmt::format("{}{};", each.name, each.kind == ValueType::number ? "#" : "");
    if (each.input != no_slot) inputs.push_back({each.name, each.input});
  }
  CHECK(summary == "count#;max_a#;a sum#;t;last_b;");
  CHECK(planned[1].input == 0);
  table.schema.choose(inputs);
  CHECK(table.run("+1.6|7/1/2017;NA|;x|;1|x") ==
        "+1.6|#2|2017-07-01 00:00:00|7/1/2017;NA|~|~|;bad-number:a;bad-time:b");
}

TEST_CASE("a wrong aggregation is explained") {
  StepTable table("a");
  CHECK_THROWS_WITH(
      plan(table, "m=maen(a)"),
      "unknown function 'maen'; did you mean 'mean'? The functions here are count, sum, "
      "mean, min, max, first, last, median, quantile, stddev, count_distinct, mode, join\n  "
      "m=maen(a)\n    ^");
  CHECK_THROWS_WITH(plan(table, "a"),
                    "expected a function such as count() or sum(x), not 'a'\n  a\n  ^");
  CHECK_THROWS_WITH(plan(table, "sum(a)/2"),
                    "expected ',' or the end, not '/'\n  sum(a)/2\n        ^");
  CHECK_THROWS_WITH(plan(table, "count(a > 1)"),
                    "count would also count where this is false; write sum(if(condition, 1, 0))\n"
                    "  count(a > 1)\n        ^");
  CHECK_THROWS_WITH(plan(table, "count(),count(*)"),
                    "two results are named 'count'; give this one another, as in name=sum(x)\n"
                    "  count(),count(*)\n          ^");
}
