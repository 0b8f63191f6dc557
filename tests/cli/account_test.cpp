// The summary, --report, --rejects, and when dirt fails a run.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("the summary gives the counts, and the first line of each reason") {
  check_transcript(R"(
    $ rows a,b 1,x '' 2 1,x 3,y 4 > in.csv; rows a,b 5,6,7 > more.csv
    $ mrclean run in.csv more.csv --where 'a < 3' --dedupe a --report r 2>&1 >/dev/null; jq -c . r
    read 9 = written 1 + merged 1 + dropped 4 + rejected 3
      dropped  1 blank         first at in.csv:3
      dropped  2 header        first at in.csv:1
      dropped  1 filter        first at in.csv:6
      rejected 3 field-count   first at in.csv:4
    {"read":9,"written":1,"merged":1,"dropped":4,"rejected":3,"reasons":{"blank":1,"header":2,"filter":1,"field-count":3}}
    $ mrclean run in.csv -q 2>&1 >/dev/null | wc -l; rows a | mrclean lines -q 2>&1
    1
    a
    $ mrclean run in.csv -v --top 1
    a,b
    1,x
    ! peak memory
    ! merge
  )");
}

TEST_CASE("--rejects has each lost record, in input order") {
  check_transcript(R"(
    $ printf 'n,s\r\n1,ok\r\nx,"two\r\nlines"\r\n2,\xff\r\n3,cut\r\n' > in.csv
    $ mrclean run in.csv --where 'n > 0' --top 1 --rejects r.gz -o /dev/null; zcat r.gz | jq -c .
    {"file":"in.csv","line":1,"kind":"dropped","reason":"header","raw":"n,s"}
    {"file":"in.csv","line":3,"kind":"rejected","reason":"bad-number","column":"n","raw":"x,\"two\r\nlines\""}
    {"file":"in.csv","line":5,"kind":"rejected","reason":"bad-encoding","raw_base64":"Miz/"}
    ! 1 filter
    ! 1 record spans lines within quotes, first at in.csv:3
  )");
}

TEST_CASE(
    "a run fails if all its data is rejected, and still publishes the rejects and the report") {
  check_transcript(R"(
    $ rows old > out; rows a,b '' 1 |
    >   mrclean run --from csv -o out --rejects rejects --report report
    ! --delimiter
    ? 3
    $ cat out; wc -l < rejects; jq .rejected report
    old
    3
    1
  )");
}

TEST_CASE("a run fails if over half of one input is rejected, and that is more than ten lines") {
  check_transcript(R"-(
    $ mixed() { repeat $1 "$(trip)"; repeat $2 junk; }
    > mixed 1 10 > ten; mixed 11 11 > half; mixed 10 11 > over; mixed 500 0 > clean
    $ mrclean bike ten half -o good
    $ mrclean bike clean over -o bad
    ! over: 11 of its 21 lines
    ? 3
    $ test ! -e bad
  )-");
}

TEST_CASE("--max-rejects replaces the default rule") {
  check_transcript(R"-(
    $ { repeat 6 "$(trip)"; rows junk junk; } > in
    $ for limit in 2 1 25% 24.9% 0; do
    >   mrclean bike in -o /dev/null --max-rejects $limit; echo $?; done
    0
    3
    0
    3
    3
    $ repeat 50 junk | counted bike --max-rejects 50
    read 50, rejected 50, field-count 50
  )-");
}

TEST_CASE("empty input is a success") {
  check_transcript(R"(
    $ for task in bike weather lines ncdc phone 'run --sort a'; do mrclean $task || exit; done
    $ rows '' ' ' | counted bike -o out; ls -A out
    read 2, dropped 2, blank 2
    .mrclean
    $ rows a,b | counted run --agg 'n=count(),s=sum(a)'
    n,s
    0,
    read 1, dropped 1, header 1
  )");
}

TEST_CASE("threads, memory, locale and time zone change no byte") {
  check_transcript(R"(
    $ zcat "$DATA/hadoop/bike.in.gz" > one; for i in {1..40}; do cat one; done > in
    $ mrclean bike in -j1 --rejects a.lost > a
    $ mkdir spill; cat in | LC_ALL=C.UTF-8 TZ=America/Lima mrclean bike -j4 --memory 8M \
    >   --tmp-dir spill --rejects b.lost | cmp - a && sed 's/"-"/"in"/' b.lost | cmp - a.lost
    $ ls -A spill; TMPDIR=nowhere mrclean bike in --memory 8M
    ! nowhere
    ! --tmp-dir
    ? 1
  )");
}
