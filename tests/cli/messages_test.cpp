// What the program says, and how it takes a wrong command line.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("help and the version go to standard output") {
  check_transcript(R"(
    $ for command in bike weather lines ncdc phone run; do
    >   mrclean $command --help > help && grep -q "mrclean $command " help &&
    >   grep -c '^ *-o, --output' help
    > done | uniq -c
          6 1
    $ mrclean --help | grep -cE '^ +(bike|weather|lines|ncdc|phone|run) '
    6
    $ mrclean --version | sed 's/[0-9]\+/N/g'
    mrclean N.N.N
  )");
}

TEST_CASE("an option is not taken for a forgotten value") {
  check_transcript(R"(
    $ echo a > in; mrclean lines in -o --quiet
    ! --output needs a value
    ? 2
    $ mrclean lines in --rejects -q
    ! write --rejects=-q
    ? 2
    $ mrclean lines in --output=--quiet; cat ./--quiet
    a
    $ rows n -9 '-- x' 1 | mrclean run --from csv --null -9 --comment -- --require n
    n
    1
  )");
}

TEST_CASE("a misspelt word is answered with the nearest") {
  check_transcript(R"(
    $ mrclean wether
    ! weather
    ? 2
    $ mrclean lines --treads 2
    ! --threads
    ? 2
    $ mrclean ncdc --stat maxi
    ! max
    ? 2
    $ rows price,qty 1,2 > in.csv; mrclean run in.csv --sort prize
    ! price
    ? 2
    $ mrclean run in.csv --where 'qty > 1 and prize > 1' 2>&1 | grep -B1 '\^' | sed -E 's/^ {2}//'
    qty > 1 and prize > 1
                ^
    ? 2
  )");
}

TEST_CASE("a wrong value is wrong usage, and its option is named") {
  check_transcript(R"(
    $ rows a,b 1,2 > in.csv
    $ for option in '--threads 0' '--memory 7M' '--memory lots' '--max-rejects -1' '--top x' \
    >   '--max-rejects 101%' '--encoding klingon' '--delimiter ab' '--from xml' '--to xml' \
    >   '--per a' '--split-by a' '--set a' '--agg middle(a)' '--where a+1' '--pattern (' --output
    > do
    >   mrclean run in.csv $option 2> errors; test $? = 2 && grep -qe "${option% *}" errors ||
    >   echo $option
    > done
    $ mrclean run in.csv --memory 1.5G -j 010 --top 1
    a,b
    1,2
  )");
}

TEST_CASE("text from the input cannot steer a terminal") {
  check_transcript(R"(
    $ rows $'\e[2Jjunk' > $'\e[31min'; mrclean bike ./*in 2>&1 | grep -c $'\e'
    0
    ? 1
    $ mrclean bike ./*in
    ! \x1B[2Jjunk
    ? 3
  )");
}
