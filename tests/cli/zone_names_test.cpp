#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("a repeated hour is rejected once the name that chose its pass is lost") {
  check_transcript(R"x(
    $ rows d,n '2023-11-05 01:30 EST,1' '2023-11-05 03:30 EST,2' >in.csv
    $ mrclean run in.csv --set 't=time(d, "%F %R %Z")' --window 'k=count()' \
    >   --set 'u=format_time(in_zone(t, "UTC", "America/New_York"), "%R")' --select n,u
    n,u
    2,08:30
    ! bad-time
  )x");
}

TEST_CASE("no time is reckoned between clocks whose zones have different names") {
  check_transcript(R"x(
    $ rows a,b '2024-01-01 10:00 EST,2024-01-01 10:00 PST' '2024-01-01 10:00 EST,2024-01-01 12:00 EST' >in.csv
    $ mrclean run in.csv --set 'a,b=time(_, "%F %R %Z")' --set 'h=time_between(a, b, "hour")' --select h
    h
    2
    ! bad-time
  )x");
}
