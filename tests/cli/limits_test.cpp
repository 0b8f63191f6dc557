// Input of awkward shapes. What they take of time and memory is for the benchmark.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("output far wider than its input keeps its order, as do long lists of rejects") {
  check_transcript(R"(
    $ wide=$(printf %020000d 0); { rows id,text; seq -f "%g,$wide" 0 9; } >t.csv
    > { rows n,id; seq 2000 | sed -E 's/.*(.)/&,\1/'; } >in.csv
    $ mrclean run in.csv --lookup t.csv:id --memory 8M -j2 | cut -d, -f1,2 | cmp - in.csv
    $ mrclean run in.csv --sort n --then --lookup t.csv:id --memory 8M | cut -d, -f1,2 | cmp - in.csv
    $ { rows a,b; repeat 100000 ''; rows 1,2 3; } | lost run --memory 8M -j2 | cut -d' ' -f1 |
    >   cmp - <(seq 100001; rows 100003)
  )");
}

TEST_CASE("any number of lines may be skipped, or blank, above the header") {
  check_transcript(R"(
    $ { seq 200000; repeat 100000 ''; rows a,b 1,2 3; } >in.csv; cat in.csv | counted run --skip 200000
    a,b
    1,2
    read 300003, written 1, dropped 300001, rejected 1, blank 100000, header 1, title 200000, field-count 1
    ! first at -:300003
    $ lost run in.csv --skip 200000 | cut -d' ' -f1 | cmp - <(seq 300001; rows 300003)
  )");
}

TEST_CASE("long keys that differ only at their ends are sorted, grouped and merged") {
  check_transcript(R"(
    $ { rows t; for i in 3 1 2 1 4 3 0 2 4 1; do printf 'x%02000000d\n' $i; done; } >in.csv
    $ ends() { mrclean run in.csv --memory 8M -j2 --no-out-header "$@" | sed 's/^x0*\([0-9]\)/\1/' | xargs; }
    > ends --sort t; ends --dedupe t; ends --group t --agg 'count()'
    0 1 1 1 2 2 3 3 4 4
    3 1 2 4 0
    0,1 1,3 2,2 3,2 4,2
  )");
}

TEST_CASE("columns may be many, up to a limit") {
  check_transcript(R"(
    $ { seq -f c%g 30000 | paste -sd,; seq 30000 | paste -sd,; } | mrclean run --sort '*' --then --select c29999
    c29999
    29999
    $ head -c 1000000 /dev/zero | tr '\0' , | mrclean run --from csv
    ! more than 1000000 columns
    ? 1
  )");
}

TEST_CASE("the columns of a very wide table must fit the memory") {
  check_transcript(R"(
    $ { seq -f c%g 10000 | paste -sd,; seq 10000 | paste -sd,; } >in.csv
    $ cat in.csv | mrclean profile --memory 8M
    ! too many columns for this job in 8 MB of memory; give at least --memory
    ? 1
    $ mrclean profile in.csv --memory 8M --json | grep -o '"name":"c[0-9]*"' | sort -u | wc -l
    10000
    $ { seq -f c%g 250000 | paste -sd,; seq 250000 | paste -sd,; } >wide.csv
    $ rows c1 1 | mrclean run --header --lookup wide.csv:c1 --memory 8M
    ! too many columns for this job in 8 MB of memory; give at least --memory
    ? 1
  )");
}

TEST_CASE("a zstd window must fit the memory") {
  check_transcript(R"(
    $ seq 1000 | zstd -q --long=29 >in.zst; mrclean lines in.zst --memory 8M
    ! give at least --memory 512M
    ? 1
    $ mrclean lines in.zst --memory 512M | wc -l
    1000
  )");
}

TEST_CASE("an input that shrinks under an encoding is a failure") {
  check_transcript(R"(
    $ { rows a,b; repeat 2000000 1234567,1234567; } >in.csv
    $ mrclean run in.csv --encoding gb18030 | { head -c 1 >/dev/null; : >in.csv; cat >/dev/null; }
    ! shrank
    ? 1
  )");
}

TEST_CASE("a signal after publishing is no failure") {
  check_transcript(R"(
    $ { rows k; seq 3000; } >in.csv; mrclean run in.csv --split-by k -o d; was=$(stat -c%i d)
    > mrclean run in.csv --top 3 --split-by k -o d &
    > while [[ $(stat -c%i d) == "$was" ]]; do :; done; kill $! 2>/dev/null; wait $! && ls d | wc -l
    3
  )");
}

TEST_CASE("no name or value can forge a line, turn text around or become a formula") {
  check_transcript(R"(
    $ name=$'x\nread 9.csv'; printf 'a,b\n1,\342\200\256z\n\302\233\n' >"$name"
    > mrclean run "$name" --split-by b -o d --rejects lost; ls d; tail -1 lost; mrclean run "no$name"
    %E2%80%AEz.csv
    {"file":"x\nread 9.csv","line":3,"kind":"rejected","reason":"field-count","raw":"\u009B"}
    ! first at x\x0Aread 9.csv:3
    ! cannot read nox\x0Aread 9.csv
    ? 1
    $ rows a '"' '=1"' 'x;=1;-5;@y' ＋1 | mrclean run --delimiter , --to excel-csv | tail -n +2
    "'
    =1"
    x;'=1;-5;'@y
    '＋1
  )");
}
