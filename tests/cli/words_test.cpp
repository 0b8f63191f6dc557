#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>

#include "cmd/cli/foreign_options.h"
#include "core/base/text.h"
#include "core/expr/foreign_functions.h"
#include "tests/cli/transcript.h"

using namespace mrclean;

TEST_CASE("another tool's word is answered with ours, and never by its spelling alone") {
  check_transcript(R"x(
    $ rows k,x a,1 >in.csv
    $ mrclean run in.csv --drop_duplicates
    ! here that is --dedupe, as in --dedupe '*'
    ? 2
    $ rows 'filter x > 1' >job; mrclean run in.csv -f job
    ! here that is --where
    ? 2
    $ mrclean run in.csv --agg 'STRING_AGG(k)'
    ! write join(x, ", ")
    ? 2
    $ mrclean run in.csv --set 'y=avg(x)'
    ! write mean(x) in --agg or --window
    ? 2
    $ mrclean run in.csv --agg 'lag(x)'
    ! write previous(x) in --window
    ? 2
    $ for job in '--agg sin(x)' '--agg var(x)' '--set y=rpad(k)' '--set y=log(x)' --port-of --shuffle; do
    >   mrclean run in.csv $job 2>&1 | grep -c 'did you mean'; done | xargs
    0 0 0 0 0 0
    ? 1
    $ mrclean run in.csv --set 'y=lowr(k)'
    ! did you mean 'lower'?
    ? 2
  )x");
}

TEST_CASE("what is advised for another tool's option runs") {
  for (const ForeignOption& option : foreign_options()) {
    check_transcript(fmt::format(R"x(
      $ rows id,name,n,value 1,a,2,3 2,b,4,5 >in.csv; rows id,more 1,x >table.csv
      $ mrclean run in.csv --{} 2>&1 | grep -c 'here that is --{},'
      1
      ? 2
      $ mrclean run in.csv --header {} >/dev/null)x",
                                 split(option.names, ' ').front(), option.ours, option.example));
  }
}

TEST_CASE("what is advised for another tool's function runs") {
  constexpr std::array options{"--set", "--agg", "--window"};
  std::string job = "mrclean run in.csv";
  for (const expr::ForeignFunction& function : expr::foreign_functions()) {
    if (function.ours.empty()) continue;
    job += fmt::format(" {} 'y={}' --then", options.at(static_cast<size_t>(function.use)),
                       function.ours);
    job += R"( --set x=1 --set 's="{}"' --set 't=concat("2024-03-01")')";
  }
  check_transcript(fmt::format(R"x(
    $ rows x,s,t 1,a,2024-03-01 >in.csv
    $ {} --select x --no-out-header
    1
  )x",
                               job));
}
