#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("inputs with different columns give all of them") {
  check_transcript(R"(
    $ mkdir days; rows land,cases Peru,1 >days/1.csv; rows 'county;Land;Cases' 'Kent;UK;2' | gzip >days/2.csv.gz; : >days/3.csv; rows Report '' cases,day 3,2024-03-01 4,2024-03-02 >days/4.csv
    $ mrclean run -q days
    land,cases,county,day
    Peru,1,,
    UK,2,Kent,
    ,3,,2024-03-01
    ,4,,2024-03-02
    ! days/1.csv: it has no columns 'county', 'day'
    ! days/4.csv: it has no columns 'land', 'county'
    $ mrclean run days --agg 'max(day),count(county)' --no-out-header
    2024-03-02 00:00:00,1
    $ mrclean run days --select cases 2>&1 | grep -c "no column" || true
    0
    $ rows '{"a":1}' >1.jsonl; rows '{"b":{"c":2},"a":3}' >2.jsonl; mrclean run 1.jsonl 2.jsonl --to csv; mrclean run 1.jsonl 2.jsonl --agg 'n=sum(b.c)'
    a,b
    1,
    3,"{""c"":2}"
    {"n":2}
    ! some inputs lack 'b'
    $ mrclean run <(rows x,x 1,2) <(rows x,x,x 3,4,5) | xargs
    x,x,x 1,2, 3,4,5
  )");
}

TEST_CASE("pipes that are fed one after another give all their columns") {
  check_transcript(R"(
    $ mkfifo p q r; { { rows a,n; seq -f x,%g 300000; } >p; { rows n,b; seq -f %g,y 300000; } >q; rows c,n z,1 >r; } &
    > mrclean run p q r --agg 'count(a),count(b),count(c),sum(n)' --no-out-header; wait
    300000,300000,1,90000300001
  )");
}

TEST_CASE("very many files need few descriptors to agree on their columns") {
  check_transcript(R"(
    $ mkdir many; for i in {1000..1299}; do rows "k,c$((i % 3))x" "$i,1" >many/$i.csv; done
    $ (ulimit -n 32; mrclean run many -j 4 --agg 'sum(c0x),sum(c1x),sum(c2x)' --no-out-header)
    100,100,100
  )");
}

TEST_CASE("each remedy for an input that may lack its header is true") {
  check_transcript(R"(
    $ rows name,city Ann,Oslo >xaa; rows Bo,Lima Cy,Rome >xab; mrclean run xaa xab
    ! xab: its first row has no name of the earlier inputs
    ? 3
    $ cat xaa xab | mrclean run --select city | xargs; mrclean run xaa xab --header | xargs
    city Oslo Lima Rome
    name,city,Bo,Lima Ann,Oslo,, ,,Cy,Rome
    $ rows k,n a,1 >1.csv; rows n,k 2,b >2.csv; rows 3,c 4,d >3.csv; rows e,5 >4.csv; mrclean run 1.csv 2.csv 3.csv
    ! 3.csv seems to have no header, so its columns could be those of 1.csv or of 2.csv
    ? 3
    $ mrclean run 1.csv 4.csv 2.csv <(rows n,k; cat 3.csv) --select n | xargs
    n 1 5 2 3 4
    $ mrclean run 1.csv <(rows a,1,2 b,3,4)
    ! its rows have 3 fields where 1.csv has 2 columns
    ? 3
    $ mrclean run 3.csv 2.csv
    ! give an input that has the header first
    ? 3
    $ mrclean run 2.csv 3.csv --select k | xargs
    k b c d
  )");
}
