#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("an object that gives two values to a key which the job reads is rejected") {
  check_transcript(R"(
    $ rows '{"a":1,"b":1}' '{"a":2,"a":3,"b":2}' '{"a":4,"a":4,"b":3}' '{"a":5,"\u0061":"5","b":4}' '{"a":6,"b":5}' >in.jsonl
    $ mrclean run in.jsonl --max-rejects 2; lost run in.jsonl
    {"a":1,"b":1}
    {"a":4,"b":3}
    {"a":6,"b":5}
    2 bad-json
    4 bad-json
    $ mrclean run in.jsonl --select b --to lines | xargs
    1 2 3 4 5
    $ jq -c . in.jsonl | mrclean run --select a --to lines | xargs
    1 3 4 5 6
    $ { echo [; sed '$!s/$/,/' in.jsonl; echo ]; } | lost run
    3 bad-json
    5 bad-json
    $ mrclean weather in.jsonl --fields a -q | sort | xargs
    1 3 4 5 6
  )");
}

TEST_CASE("a repeated key within a value counts only where the job reads it") {
  check_transcript(R"(
    $ rows '{"u":{"x":1,"y":1},"v":[]}' '{"u":{"x":2,"y":2,"y":3},"v":[]}' '{"u":{"x":3,"y":4},"v":[0,{"z":1,"z":2}]}' >in.jsonl
    $ lost run in.jsonl --select u.x,v.0
    $ lost run in.jsonl --select u.y
    2 bad-json
    $ lost run in.jsonl --columns v.1.z --to csv
    3 bad-json
    $ lost run in.jsonl --flatten
    2 bad-json
    3 bad-json
  )");
}

TEST_CASE("a broken object does not let the next one's repeated key through") {
  check_transcript(R"(
    $ rows '{"a":0}' '{"a":1,"a":x}' '{"a":1,"a":2}' '{"a":1,"a":2}' '{"a":3}' | lost run
    2 bad-json
    3 bad-json
    4 bad-json
  )");
}

TEST_CASE("--flatten gives each value once where a path and a key with a dot share a name") {
  check_transcript(R"(
    $ rows '{"a":{"b":1}}' '{"a.b":2}' '{"a":{"b":3},"a.b":4}' >in.jsonl
    $ for chosen in '' '--select a,a.b' '--columns a,a.b'; do mrclean run in.jsonl $chosen --flatten --to csv | xargs; done
    a.b,a.b_2 1, ,2 3,4
    a.b,a.b_2 1, ,2 3,4
    a.b,a.b_2 1, ,2 3,4
  )");
}

TEST_CASE("records that are not lines are cut rightly across many blocks") {
  check_transcript(R"(
    $ seq -f '{"n":%.0f,"s":"\\\"},{[","in":[{"n":0},{"n":0}]}' 60000 >lines.jsonl
    $ { printf '{"rows":['; paste -sd, lines.jsonl; printf '],"more":['; paste -sd, lines.jsonl; echo ']}'; } >array.json
    $ mrclean run array.json --records rows -j 4 | cmp - lines.jsonl
    $ cat array.json | mrclean run --records rows -j 4 | cmp - lines.jsonl
    $ jq . lines.jsonl >pretty.json; mrclean run pretty.json -j 4 | cmp - lines.jsonl
    $ { sed 's/$/\r/' pretty.json; echo '{"n":1,"n":2}'; } | lost run -j 4; wc -l <pretty.json
    720001 bad-json
    720000
  )");
}
