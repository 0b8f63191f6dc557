#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("a row that is too long or too short is rejected, unless most are or --pad is given") {
  check_transcript(R"(
    $ rows id,city,note 1,Oslo, '2,Li,ma,' 3,Rome,vip 4,Bonn >in.csv; lost run in.csv
    1 header
    3 field-count
    5 field-count
    $ lost run in.csv --pad
    1 header
    3 field-count
    $ rows a,b 1,2, 3,4, 5,6,, | mrclean run -q --no-out-header
    1,2
    3,4
    ! most rows end in empty fields
    $ rows 'x y' | mrclean run --from ws --columns p,q,rest... --to csv
    x,y,
  )");
}

TEST_CASE("what was assumed of the header is said, and the job's names can settle it") {
  check_transcript(R"(
    $ rows 'Sales report' '' day,n 2024-01-02,5 2024-01-03,6 | counted run -q --agg 'sum(N)' --no-out-header
    11
    read 5, written 1, merged 1, dropped 3, blank 1, header 1, title 1
    ! begin at line 3
    $ rows size,10,20 a,1,2 b,3,4 >in.csv; mrclean run -q in.csv --agg 'sum(c2)'
    14
    ! it was read as data
    $ mrclean run in.csv --select 'size,`20`'
    size,20
    a,2
    b,4
    $ rows k,n a,1 b,2 >xaa; rows c,3 d,4 >xab; rows 'N, K' '5, e' >xac; mrclean run xa? --agg 'sum(n),last(k)' --no-out-header
    15,e
    ! xab: it has no header
    $ rows a,1 b,2 >1.csv; rows c,3 >2.csv; mrclean run 1.csv 2.csv --agg 'sum(c2)'
    6
    $ rows word a word | mrclean run --no-out-header | xargs
    a word
    $ rows x,x,,x_2 1,2,3,4 | mrclean run --to jsonl
    {"x":"1","x_3":"2","c3":"3","x_2":"4"}
  )");
}

TEST_CASE("comments, footers and totals are counted") {
  check_transcript(R"(
    $ rows '// note' k,n a,1 '// b,2' c,3 'TOTAL:,4' '"made' 'by x"' '' >in.csv; lost run in.csv --comment // --skip-last 2
    1 comment
    2 header
    4 comment
    6 footer
    7 footer
    9 blank
    $ mrclean run in.csv --comment // --skip-last 1 --agg 'sum(n)' -o out.csv
    ! in.csv:6: the last row begins with 'TOTAL'
    ! --skip-last 2
    ? 3
    $ rows k,n a,1 合计,1 >zh.csv; mrclean run -q zh.csv >/dev/null; mrclean run zh.csv --skip-last 0 --agg 'sum(n)' --no-out-header
    2
    ! its last row begins with '合计'
    $ { rows n; seq 200000; } | mrclean run --skip-last 100000 --agg 'max(n)' --no-out-header
    100000
  )");
}

TEST_CASE("other dialects are read and written") {
  check_transcript(R"(
    $ rows 'id::part' "1::'a::b'" '2::5\" \\ x\' y '3::\N' | mrclean run --delimiter :: --quote "'" --backslash --to jsonl
    {"id":"1","part":"a::b"}
    {"id":"2","part":"5\" \\ x\ny"}
    {"id":"3","part":null}
    $ rows a,b 'x;y,"q""r"' | mrclean run --out-delimiter ';' --no-out-header
    "x;y";"q""r"
    $ rows a,b x:,y | mrclean run --out-delimiter :: | mrclean run --delimiter :: --to tsv --no-out-header
    x:→y
    $ mrclean run --delimiter tabs
    ! cannot separate fields
    ? 2
  )");
}

TEST_CASE("a quoted field is one field up to the limit, and a stray quote costs one row") {
  check_transcript(R"(
    $ note() { rows id,note; seq -f %g,ok 200; rows '0,"start'; repeat "$1" '7,inner line of a long note'; rows "$2"; }
    > note 100000 'end"' >short.csv; note 700000 'end"' >long.csv; note 700000 8,end >stray.csv
    $ mrclean run short.csv --agg 'count()' --no-out-header
    201
    $ mrclean run long.csv -o out.csv
    ! longer than the limit of 16 MiB
    ? 1
    $ gzip -1 <long.csv | mrclean run -o out.csv
    ! longer than the limit of 16 MiB
    ? 1
    $ lost run stray.csv; cat stray.csv | mrclean run --agg 'count()' --no-out-header
    1 header
    202 bad-quote
    700201
  )");
}

TEST_CASE("JSON is read as programs write it") {
  check_transcript(R"(
    $ printf '{\n "v": NaN\n}\n{\n "v": 3\n}{"v":-Infinity}' | mrclean run
    {"v":null}
    {"v":3}
    {"v":null}
    $ { printf '{"n":[0],"d":{"rows":['; repeat 900000 '{"id":1,"s":"a ], b"},'; printf '{"id":2}]},"z":1}'; } >api.json
    $ mrclean run api.json --records d.rows --agg 'sum(id)'
    {"sum_id":900002}
    $ rows '{"results":[{"id":1}]}' >one.json; mrclean run -q one.json -o /dev/null
    ! --records 'results'
    $ mrclean run one.json --records result
    ! did you mean --records 'results'?
    ? 3
  )");
}

TEST_CASE("a failed export or a wrong format replaces nothing") {
  check_transcript(R"(
    $ rows a,b 1,2 >in.csv; : >empty.csv; mrclean run in.csv -o out.csv; mrclean run in.csv --split-by a -o parts
    $ mrclean run empty.csv -o out.csv
    ! --min-rows 0
    ? 3
    $ mrclean run empty.csv --split-by a -o parts
    ? 3
    $ mrclean lines in.csv --min-rows 3 -o out.csv
    ! the result has 2 rows
    ? 3
    $ cat out.csv parts/1.csv | xargs; mrclean run empty.csv in.csv -o out.csv && mrclean run empty.csv --min-rows 0 -o out.csv && wc -c <out.csv
    a,b 1,2 a,b 1,2
    0
    $ mrclean run in.csv -o out.XLSX
    ! soffice
    ? 2
    $ seq 9000 | python3 -c 'import sys, zlib; sys.stdout.buffer.write(zlib.compress(sys.stdin.buffer.read(), 5))' | mrclean lines
    ! compressed with zlib
    ? 1
    $ repeat 500 'x^2 is text' | mrclean lines | wc -l
    500
    $ printf '\357\273\277a\n' | mrclean lines --encoding gb18030
    ! leave out --encoding
    ? 3
  )");
}
