#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("each remedy for a total above footnotes is true") {
  check_transcript(R"(
    $ rows shop,item,n a,tea,3 b,rice,4 ',Total sold,7' ,, 'Source:,a census,' '' 'Made in 2024' ,, ,, >in.csv
    $ mrclean run in.csv --agg 'sum(n)'
    ! in.csv:4: the last row begins with 'Total sold'
    ! --skip-last 4 to drop it and the rows below it, or --skip-last 0
    ? 3
    $ mrclean run in.csv --agg 'sum(n)' --skip-last 2
    ! --skip-last 4 to drop it and the rows below it, or --keep-totals
    ? 3
    $ for how in '--skip-last 4' '--skip-last 0' '--skip-last 2 --keep-totals'; do mrclean run in.csv $how --agg 'count(),sum(n)' --no-out-header; done
    2,7
    5,14
    3,14
    $ rows k,n a,3 'Total net,3' 'Total gross,4' | mrclean run --agg 'sum(n)'
    ! --skip-last 2
    ? 3
    $ for last in TotalEnergies,4 'Sum 41,4' 'Total Recall,'; do rows k,n a,3 "$last" | mrclean run --agg 'count()' --no-out-header; done
    2
    2
    2
  )");
}

TEST_CASE("a total is found across the end of a chunk") {
  check_transcript(R"(
    $ for n in 65529 65531 65532 65533; do
    >   { rows k,n; repeat $n a,1; rows Total,9 'first note,' 'second note,'; } >in.csv
    >   mrclean run in.csv --agg 'sum(n)' 2>&1 | grep -c -e "in.csv:$((n + 2)): the last" -e 'skip-last 3'
    > done | xargs || true
    2 2 2 2
  )");
}

TEST_CASE("each remedy for a total in the first row is true") {
  check_transcript(R"(
    $ rows k,n TOTAL,7 a,3 b,4 >in.csv; mrclean run in.csv --agg 'sum(n)'
    ! in.csv:2: the first row begins with 'TOTAL'
    ! --skip-below 1 to drop it, or --keep-totals
    ? 3
    $ for how in '--skip-below 1' --keep-totals; do mrclean run in.csv $how --agg 'sum(n)' --no-out-header; done
    7
    14
    $ tail -n +2 in.csv >bare.csv; mrclean run bare.csv --agg 'sum(c2)'
    ! --skip 1 to drop it
    ? 3
    $ mrclean run bare.csv --skip 1 --agg 'sum(c2)'
    7
    $ rows k,n 'Total Recall,7' a,3 | mrclean run --agg 'sum(n)' --no-out-header
    10
  )");
}

TEST_CASE("rows of bare separators are dropped only at the end") {
  check_transcript(R"(
    $ rows k,n a,1 , b,2 , '' ' , ' , | counted run --agg 'count()' --no-out-header
    3
    read 8, written 1, merged 2, dropped 5, blank 4, header 1
    $ printf 'k\tn\r\na\t1\r\n\t\r\n\t' | lost run | xargs
    1 header 3 blank 4 blank
    $ rows k,n a,1 '"",""' | mrclean run --agg 'count()' --no-out-header
    2
    $ printf 'k\tn\na\t1\n\t\n' | mrclean run --backslash --agg 'count()' --no-out-header
    2
    $ { rows k,n a,1; repeat 400000 ,; rows b,2; repeat 400000 ,; } >in.csv
    $ mrclean run in.csv --agg 'count()' --no-out-header; cat in.csv | mrclean run --agg 'count()' --no-out-header
    400002
    400002
  )");
}

TEST_CASE("any number of empty lines may end an input") {
  check_transcript(R"(
    $ wide=$(printf '%0255d' 0 | tr 0 ' '); { rows k,n a,1 Total,1; repeat 90000 "$wide,"; } >in.csv
    $ counted run in.csv --skip-last 1 --no-out-header
    a,1
    read 90003, written 1, dropped 90002, blank 90000, header 1, footer 1
    $ cat in.csv | mrclean run --agg 'sum(n)'
    ! --skip-last 1 to drop it,
    ? 3
    $ rows b,2 >>in.csv; mrclean run in.csv -o out.csv
    ! more than 16 MiB of rows that are only separators
    ? 1
    $ { rows k,n a,1 end,2; repeat 1000000 ''; } | tr '\n' '\r' | mrclean run --skip-last 1 --no-out-header
    a,1
  )");
}

TEST_CASE("a total above many empty lines is found at its line") {
  check_transcript(R"(
    $ rows k,n a,1 b,2 Total,3 '' '' '' '' '' >t.csv; mrclean run t.csv --agg 'sum(n)'
    ! t.csv:4
    ? 3
  )");
}
