#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

// With --over a window goes through the sorter, so a key that all rows share gives the plain twin.
TEST_CASE("a window that streams gives what the sorter gives") {
  check_transcript(R"x(
    $ seq 150000 | awk 'BEGIN { print "k,id,note,n" }
    >   { print "x," $1 "," ($1 % 40000 == 7 ? "\"a \"\"" $1 "\"\"\"" : "") "," ($1 % 9 ? $1 % 13 - 6.25 : "NA") }' >in.csv
    $ echo 'i=row_number(),p=previous(note),f=fill_down(note),u=fill_down(upper(note)),s=running_sum(n)' >calls
    $ gzip -k in.csv; head -1 in.csv >none.csv
    $ same() { cmp <(mrclean run "$@" --rejects a --window "$(<calls)" --where 'i % 7 != 0') \
    >   <(mrclean run "$@" --rejects b --window "$(<calls)" --over k --where 'i % 7 != 0') && cmp a b; }
    > same in.csv -j1 && same in.csv -j5 --memory 16M &&
    >   same in.csv.gz none.csv in.csv in.csv.gz -j4 --where 'id % 100000 < 30000' &&
    >   same in.csv -j3 --memory 8M --explode 'part=split("a b c d e", " ")' &&
    >   same in.csv -j3 --group k,id,note,n
    $ cat in.csv | mrclean run -j3 --window "$(<calls)" --then --window 'j=previous(i)' --select id,i,j,f,s | tail -1
    150000,150000,149999,"a ""120007""",-33348.5
    $ mrclean run in.csv --window "$(<calls)" -o out.csv -v 2>&1 | grep -c '^merge'
    0
    ? 1
  )x");
}

TEST_CASE("the first rejected line is named, on whichever side of a streaming window") {
  check_transcript(R"x(
    $ { echo a,b; seq 5 | sed 's/$/,1/'; echo 1,early; seq 900 | sed 's/$/,1/'; echo late,1; } >in.csv
    $ mrclean run in.csv --set 'a=a + 1' --window 'i=row_number()' --set 'b=b + 1' --max-rejects 9 -o out.csv 2>&1 |
    >   grep -o 'early\|late'
    early
  )x");
}

TEST_CASE("a running sum that is too long fails, but not one whose terms alone would be") {
  check_transcript(R"x(
    $ { echo n; echo -1e40; repeat 200000 0; echo 1e40; echo 0.5; repeat 200000 0; } >in.csv
    $ mrclean run in.csv -j3 --window 's=running_sum(n)' | tail -1
    0,0.5
    $ mrclean run in.csv -j3 --where 'n >= 0' --window 's=running_sum(n)' -o out.csv
    ! the running sum 's' needs more than 36 digits
    ? 1
  )x");
}

// A count() sends every row through the tables, and so gives the plain twin.
TEST_CASE("rows that pass a group's tables by are counted, and give their keys' kinds") {
  check_transcript(R"x(
    $ rows '{"k":1,"v":"a"}' '{"k":"1","v":"b"}' '{"k":2,"v":"c"}' '{"k":"3","v":""}' '{"k":3,"v":"d"}' \
    >   '{"k":"4","v":"NA"}' '{"k":"4","v":"e"}' '{"k":null,"v":null}' '{"k":5,"v":"f"}' '{"k":5}' >in.jsonl
    $ for f in 'join(v, "+")' 'count_distinct(v)' 'mode(v)'; do
    >   cmp <(counted run in.jsonl --group k --agg "r=$f") <(counted run in.jsonl --group k --agg "r=$f,n=count()" --drop n) || exit
    > done
    $ mrclean run in.jsonl --group k --agg 'r=join(v, "+")' | tr -d '\n'; echo
    {"k":"1","r":"a+b"}{"k":2,"r":"c"}{"k":"3","r":"d"}{"k":"4","r":"NA+e"}{"k":5,"r":"f"}{"k":null,"r":null}
    ! read 10 = written 6 + merged 4
  )x");
}

TEST_CASE("tables that the workers share give the groups that one worker finds") {
  check_transcript(R"x(
    $ seq 600000 | awk 'BEGIN { print "k,n" } { print $1 * 7919 % 250007 "," $1 }' >in.csv
    $ sums() { mrclean run in.csv --group k --agg 'count(),sum(n),first(n)' "$@" | cksum; }
    > { sums -j1; sums -j4; sums -j4 --memory 64M; } | uniq | wc -l
    1
  )x");
}

TEST_CASE("the filter of repeats keeps the first of each key as it grows, rests and starts again") {
  check_transcript(R"x(
    $ { seq 150000 | awk '{ print $1; print $1 }'; seq 100000 400000; seq 400000; } | awk '{ print $1 "," NR }' >in.csv
    $ awk -F, '!seen[$1]++' in.csv >expected
    $ for limit in 8M 1G; do
    >   mrclean run in.csv --columns k,n --no-out-header --dedupe k -j2 --memory $limit | cmp - expected || exit
    > done
  )x");
}
