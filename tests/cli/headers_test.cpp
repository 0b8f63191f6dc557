#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("each remedy for rows of text under the header is true") {
  check_transcript(R"(
    $ rows 'Logger 7' '' when,wind,rain UTC,m/s,mm '' ,mean,sum 2022-05-01,3,0 2022-05-02,4,7 2022-05-03,2,1 >in.csv
    $ mrclean run in.csv
    ! in.csv:4: the 2 rows under the header
    ! --header-rows 3 to join
    ! --skip-below 2 to drop
    ! --header-rows 1 to read
    ! give --skip 5.
    ? 3
    $ mrclean run in.csv --header-rows 3 --top 1
    when UTC,wind m/s mean,rain mm sum
    2022-05-01,3,0
    $ mrclean run in.csv --skip-below 2 --agg 'sum(rain)' --no-out-header; lost run in.csv --skip-below 2 | xargs
    8
    1 title 2 blank 3 header 4 header 5 blank 6 header
    $ mrclean run in.csv --header-rows 1 --select wind | xargs
    wind m/s mean 3 4 2
    $ mrclean run in.csv --skip 5 --top 1
    ,mean,sum
    2022-05-01,3,0
    $ tail -n +3 in.csv >part.csv; cat part.csv part.csv | counted run --skip-below 2 --agg 'sum(rain)' --no-out-header
    16
    read 14, written 1, merged 5, dropped 8, blank 2, header 6
  )");
}

TEST_CASE("a first row with bad values is not taken for more names") {
  check_transcript(R"(
    $ count() { rows "$@" | mrclean run --agg 'count()' --no-out-header; }
    > count k,n a,oops b,1 c,2; count k,m,n 'a,?,-' b,1,2 c,3,4; count k,m,n a,absent,absent b,1,2 c,3,4 d,absent,5 e,6,absent
    > count k,m,n a,x,5 b,1,2 c,3,4; count k,m u,v w,x y,z 1,2 3,4
    3
    3
    5
    3
    5
    $ rows k,n name,kg a,1 b,2 | mrclean run
    ! --skip-below 1
    ? 3
  )");
}

TEST_CASE("upper rows of a header span columns") {
  check_transcript(R"(
    $ rows 'Poll,,,,,,' who,Pets,,,,,Age ,cat,dog,eel,fox,gnu,years 1,cat,,,,,30 2,,dog,eel,fox,gnu,41 3,cat,,,,,52 >in.csv
    $ mrclean run in.csv
    ! in.csv:2: this row names columns
    ! --header-rows 2
    ! --skip 2
    ? 3
    $ mrclean run in.csv --header-rows 2 --top 1; mrclean run in.csv --skip 2 --top 1 --select years
    who,Pets cat,Pets dog,Pets eel,Pets fox,Pets gnu,Age years
    1,cat,,,,,30
    years
    30
    $ rows land,In,,Out, ,2019,2020,2019,2020 Peru,1,2,3,4 Chad,5,6,7,8 >years.csv; mrclean run years.csv
    ! --header-rows 2
    ? 3
    $ mrclean run years.csv --header-rows 2 --agg 'sum(`Out 2020`)' --no-out-header
    12
    $ rows k,A,,,B ,x,,y, ,p,q,r,s a,b,c,d,e | mrclean run --header-rows 3
    k,A x p,A x q,A y r,B s
    a,b,c,d,e
    $ rows 'Sales,,' ,q1,q2 north,1,2 south,3,4 | mrclean run --top 1
    ,q1,q2
    north,1,2
    $ mrclean run in.csv --no-header --skip-below 1
    ! need a header
    ? 2
    $ mrclean run in.csv --header-rows 40 --skip-below 11
    ! at most 50 rows
    ? 2
  )");
}

TEST_CASE("each remedy for rows that may be titles is true") {
  check_transcript(R"(
    $ rows k,n a,1 b,2 c,3 '' day,shop,sum 2024-01-0{1..6},north,5 >two.csv; mrclean run two.csv
    ! Give --skip 5
    ! sed -n 1,5p
    ? 3
    $ mrclean run two.csv --skip 5 --agg 'sum(sum)' --no-out-header; sed -n 1,5p two.csv | mrclean run --agg 'sum(n)' --no-out-header
    30
    6
    $ rows Owner,Eva Opening,5 '' day,sum 2024-01-02,1 2024-01-03,2 >bank.csv; mrclean run bank.csv
    ! give --skip 3.
    ! give --header --skip 0.
    ? 3
    $ mrclean run bank.csv --skip 3 --select sum | xargs; mrclean run bank.csv --header --skip 0 --select Eva | xargs
    sum 1 2
    Eva 5 sum 1 2
    $ rows Staff name,city Ann,Oslo Bo,Lima >staff.csv; mrclean run staff.csv
    ! give --skip 1.
    ! --from lines
    ? 3
    $ mrclean run staff.csv --skip 1 --select city | xargs; mrclean run staff.csv --from lines | wc -l
    city Oslo Lima
    4
    $ rows name,city r1,Ann,Oslo r2,Bo,Lima >short.csv; mrclean run short.csv
    ! give --header --skip 0. To name all the columns, add --columns.
    ? 3
    $ mrclean run short.csv --header --skip 0 --columns id,name,city --select name | xargs
    name Ann Bo
    $ rows '"Q1,n' k,n a,1 >quote.csv; mrclean run quote.csv
    ! give --skip 1.
    ? 3
    $ mrclean run quote.csv --skip 1 | xargs
    k,n a,1
  )");
}

TEST_CASE("a later input without a header has no titles") {
  check_transcript(R"(
    $ rows k,a,b,n p,x,y,1 >1.csv; rows q,,, r,x,y,2 s,x,y,3 >2.csv; rows Report,,, k,a,b,n t,x,y,4 >3.csv
    $ mrclean run 1.csv 2.csv 3.csv --select k | xargs
    k p q r s t
  )");
}

TEST_CASE("a log's line of fields is its header") {
  check_transcript(R"(
    $ start() { rows '#Software: Server 10' '#Date: 2024-03-01 00:00:00' "#Fields: $1"; }
    > { start 'date cs-uri-stem sc-bytes'; rows '2024-03-01 /a 5'; start 'date cs-uri-stem sc-bytes'; rows '2024-03-02 /b 7'; } >w3c.log
    > { cat w3c.log; start 'date sc-bytes cs-uri-stem'; rows '2024-03-03 9 /c'; } >changed.log
    $ counted run w3c.log
    date→cs-uri-stem→sc-bytes
    2024-03-01→/a→5
    2024-03-02→/b→7
    read 8, written 2, dropped 6, header 2, comment 4
    $ mrclean run changed.log -o out.tsv
    ! changed.log:11: the header comes again with other columns
    ? 3
    $ head -10 changed.log >1.log; tail -n +11 changed.log >2.log; mrclean run 1.log 2.log --agg 'sum(`sc-bytes`)' --no-out-header
    21
    $ printf '#Fields: ip agent\n192.0.2.1\tA b c\n' | mrclean run --to jsonl
    {"ip":"192.0.2.1","agent":"A b c"}
    $ rows '#Fields: see the manual' k,n a,1 b,2 | mrclean run | xargs
    k,n a,1 b,2
  )");
}

TEST_CASE("the header again is known in any case, however short") {
  check_transcript(R"(
    $ rows x,y 1,2 Y,X 3,4 | mrclean run -o out.csv
    ! -:3: the header comes again
    ? 3
    $ rows Öl,Gas 1,2 GAS,öl 3,4 | mrclean run -o out.csv
    ? 3
    $ rows x,y 1,2 3,4 X,Y 5,6 | mrclean run --agg 'sum(y)' --no-out-header
    12
    $ rows yes,ja no,nein Yes,Ja | mrclean run --agg 'count()' --no-out-header
    2
    $ rows 0,1,2 7,8,1 2,1,0 | mrclean run --agg 'count()' --no-out-header
    2
    ! the first row counts up
  )");
}

TEST_CASE("no byte-order mark stays in a name") {
  check_transcript(R"(
    $ printf '\357\273\277\357\273\277"a,b",c\n1,2\n' | mrclean run --to jsonl
    {"a,b":"1","c":"2"}
    $ printf '\357\273\277"\357\273\277a",c\n1,2\n' | mrclean run --to jsonl
    {"a":"1","c":"2"}
    $ printf '\357\273\277\357\273\277[{"a":1}]' | mrclean run
    {"a":1}
  )");
}

TEST_CASE("the first of two columns keeps the name, and positions need --no-header") {
  check_transcript(R"(
    $ rows x,x 1,2 | mrclean run --header --set 'x=x+10' --select 'b=x_2,a=x' | xargs
    b,a 2,11
    $ rows 1,a >one.csv; mrclean run one.csv --select c1
    ! if its first row is data, give --no-header
    ? 2
    $ mrclean run one.csv --select c1 --no-header
    1
  )");
}

TEST_CASE("a row that tells repeated names apart is no title") {
  check_transcript(R"(
    $ rows ,Sales,,Costs, shop,q1,q2,q1,q2 a,1,2,3,4 >t.csv; mrclean run t.csv
    ! --header-rows 2
    ? 3
    $ mrclean run t.csv -q --header-rows 2
    shop,Sales q1,Sales q2,Costs q1,Costs q2
    a,1,2,3,4
  )");
}
