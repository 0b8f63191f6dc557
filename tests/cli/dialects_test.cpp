#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("each remedy for text that is not UTF-8 is true") {
  check_transcript(R"(
    $ printf 'town,n\nOslo,1\nK\366ln,2\n' >in.csv; mrclean run in.csv -o out.csv
    ! first at in.csv:3
    ! --encoding gb18030 or windows-1252
    ! give --encoding utf-8
    ? 3
    $ for how in '--encoding windows-1252' '--encoding utf-8' '--max-rejects 1'; do mrclean run in.csv $how --select town | xargs; done; ls
    town Oslo Köln
    town Oslo
    town Oslo
    in.csv
    $ printf 'St\344dte\n\ntown,n\nOslo,1\nLima,2\n' >title.csv; mrclean run title.csv -o out.csv
    ! --encoding
    ? 3
    $ mrclean run title.csv --skip 1 --select n | xargs
    n 1 2
    $ printf '{"a":"\366"}\n{"a":"b"}\n' | mrclean run -o out.jsonl
    ! --encoding
    ? 3
  )");
}

TEST_CASE("the exports of PostgreSQL and MySQL have escapes and no quotes") {
  check_transcript(R"(
    $ printf '%s\t%s\n' 1 '"cited"' 2 '"open' 3 '\b\f\n\r\t\v\\' 4 '\N' 5 '\\N' 6 'shut"' 7 '\101\x42\xg\012\Z' 8 '\303\251' 9 '\377' >in.tsv
    $ mrclean run in.tsv --backslash --columns id,t --encoding utf-8 --to jsonl | jq -c .t
    "\"cited\""
    "\"open"
    "\b\f\n\r\t\u000b\\"
    null
    "\\N"
    "shut\""
    "ABxg\u000012\u001a"
    "é"
    ! bad-encoding
    $ printf '1\t"a\\"b"\n' | mrclean run --backslash --quote '"' --columns id,t --to jsonl
    {"id":"1","t":"a\"b"}
  )");
}

TEST_CASE("the advice for Spark's CSV is true") {
  check_transcript(R"(
    $ rows id,t '1,D:\new\table' '2,end\' '3,"a \"b\", c\\"' '4,"x\ty,"' '5,""' '6,\N' >in.csv; mrclean run -q in.csv -o out.csv
    ! --escaped-quotes
    $ mrclean run in.csv --escaped-quotes --to jsonl | jq -r .t
    D:\new\table
    end\
    a "b", c\
    x\ty,
    
    \N
    $ printf '%s\t%s\n' id t 1 '"a \"b\""' >in.tsv; mrclean run -q in.tsv -o out.tsv; mrclean run in.tsv --escaped-quotes --to jsonl
    {"id":"1","t":"a \"b\""}
    ! give --escaped-quotes
    $ rows id,t '1,"open' 2,b | mrclean run 2>&1 | grep -c escaped-quotes || true
    0
    $ mrclean run in.csv --escaped-quotes --backslash
    ? 2
  )");
}

TEST_CASE("Hive's files need only their null") {
  check_transcript(R"(
    $ printf '1\001a, b\tc\001\\N\n2\001d, e\tf\0015\n' >000000_0; mrclean run -q 000000_0 --columns id,t,n -o out.csv
    ! give --null '\N'
    $ mrclean run 000000_0 --columns id,t,n --null '\N' --fill n=0 --to csv
    1,"a, b→c",0
    2,"d, e→f",5
  )");
}

TEST_CASE("Excel's text formulas are their text") {
  check_transcript(R"(
    $ rows 'k,="zip"' 'a,="007"' 'b,="1,5"' 'c,=""' 'd,="x"&"y"' 'e,"=""8"""' 'f,g="9"' >in.csv; mrclean run in.csv --to jsonl | jq -r .zip
    007
    1,5
    
    ="x"&"y"
    ="8"
    g="9"
    $ head -2 in.csv | mrclean run --no-quotes --to tsv --no-out-header | tr -d '"'
    a→=007
  )");
}

TEST_CASE("spaces may stand around the separators of quoted fields") {
  check_transcript(R"(
    $ rows '"a" ; "b"' '1 ; 2' '3 ; 4' | mrclean run --to csv --out-delimiter , | xargs
    a,b 1,2 3,4
  )");
}

TEST_CASE("NaN and Infinity are whole words") {
  check_transcript(R"(
    $ rows '{"a":NaN}' '{"a":NaN.5}' '{"a":[-Infinitye3]}' '{"a":-Infinity}' | lost run | xargs
    2 bad-json 3 bad-json
  )");
}
