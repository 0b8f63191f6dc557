// Output for a database's loader. The tests in tests/loading give it to a real one.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("CSV quotes a quote whatever the separator, and TSV only one that begins a value") {
  check_transcript(R"(
    $ rows size,note '"5"" disk",plain' > in.csv
    $ mrclean run in.csv --to csv --out-delimiter tab
    size→note
    "5"" disk"→plain
    $ mrclean run in.csv --to csv --out-delimiter tab --select size
    size
    "5"" disk"
    $ mrclean run in.csv --to tsv
    size→note
    5" disk→plain
    $ rows path '\.' > end.csv; mrclean run end.csv
    path
    "\."
  )");
}

TEST_CASE("--out-backslash escapes in place of quoting, and writes each null alike") {
  check_transcript(R"(
    $ rows '{"a\tb":"\"x\\y\"","n":null}' '{"a\tb":"1\t2\r\n3|4","n":"N/A"}' '{"a\tb":"\\N"}' > in.jsonl
    $ mrclean run in.jsonl --out-backslash
    a\tb→n
    "x\\y"→\N
    1\t2\r\n3|4→\N
    \\N→\N
    $ mrclean run in.jsonl --out-backslash --out-delimiter '|' --no-out-header --null none
    "x\\y"|\N
    1\t2\r\n3\|4|N/A
    \\N|\N
    $ rows k,v 'b,"1,5"' a, | mrclean run --sort k --to csv --out-backslash
    k,v
    a,\N
    b,1\,5
  )");
}

TEST_CASE("--out-backslash refuses what it cannot write") {
  check_transcript(R"(
    $ rows a,b 1,2 > in.csv; mrclean run in.csv --out-backslash -o out.jsonl
    ! --out-backslash does not go with jsonl output; leave it out, or give --to tsv
    ? 2
    $ mrclean run in.csv --out-backslash -o out.jsonl --to tsv; cat out.jsonl
    a→b
    1→2
    $ mrclean run in.csv --out-backslash --out-delimiter n
    ! cannot escape the separator 'n'
    ? 2
  )");
}

TEST_CASE("--out-backslash does not take Namibia for a null") {
  check_transcript(R"(
    $ rows land,n ZA,2 NA,1 BW,3 > in.csv; mrclean run in.csv --out-backslash -o out
    ! Give --null '' if it is, or --null NA
    ? 3
    $ for word in '' NA; do mrclean run in.csv --out-backslash --null "$word" | grep 1; done
    NA→1
    \N→1
  )");
}
