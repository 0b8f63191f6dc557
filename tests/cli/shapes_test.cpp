#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("a list of columns takes patterns, ranges and exceptions") {
  check_transcript(R"x(
    $ rows 'no,q1,q2,q10,shop_id,Net Sum' 1,b,y,3,4,5 2,a,z,3,4,6 >in.csv
    $ for list in 'q*' '*_id,q*0' 'Q*' '`Net S`*' q2..shop_id q2..no shop_id.. ..q1 '!q*' '*,!q1..q10,q2' \
    >   'q2,*' '*,no' 'n=no,*,!no..q10'; do mrclean run in.csv --select "$list" | sed -n 1p; done
    q1,q2,q10
    shop_id,q10
    q1,q2,q10
    Net Sum
    q2,q10,shop_id
    q2,q1,no
    shop_id,Net Sum
    no,q1
    no,shop_id,Net Sum
    no,shop_id,Net Sum,q2
    q2,no,q1,q10,shop_id,Net Sum
    q1,q2,q10,shop_id,Net Sum,no
    n,shop_id,Net Sum
    $ mrclean run in.csv --sort 'q*:desc,!q1' --drop '!no' | xargs
    no 2 1
    $ mrclean run in.csv --group '*0,*_id' --agg 'count()' | xargs
    q10,shop_id,count 3,4,2
    $ rows 'a*,ab,!a,a..b,a,b' 1,2,3,4,5,6 | mrclean run --select 'a*,!a,a..b' --no-out-header
    1,3,4
    $ mrclean run in.csv --drop 'no,z*'
    ! no column matches 'z*'
    ! ^
    ? 2
    $ mrclean run in.csv --select 'q1..q3'
    ! unknown column 'q3'
    ? 2
    $ rows '{"u":{"pin":1,"k":2}}' >in.jsonl; mrclean run in.jsonl --select '!u.pin'
    ! 'u.pin' lies within 'u', which the list takes whole; --drop removes a nested key
    ? 2
    $ mrclean run in.jsonl --select 'u.*,!u.pin'
    {"u.k":2}
    $ mrclean run in.csv --select q1:q2
    ! for a range, write q1..q2
    ? 2
    $ mrclean run in.csv --select=-no
    ! write '!no' to leave it out
    ? 2
    $ mrclean run in.csv --require 'q1,!q*'
    ! leaves no column
    ? 2
    $ : | mrclean run --set 'q*=trim(_)' --unpivot 'a..b,z*' --explode 'y*' --flatten --clean-names --drop 'x*'
  )x");
}

TEST_CASE("one --set changes a list of columns, each from the row as it was") {
  check_transcript(R"x(
    $ rows k,a,b,all x,1,3,4 y,oops,1,2 >in.csv
    $ counted run in.csv --set 'all,a..b=_ / all' --max-rejects 100%
    k,a,b,all
    x,0.25,0.75,1
    read 3, written 1, dropped 1, rejected 1, header 1, bad-number 1
    $ mrclean run in.csv --set 'k=upper(_)' --select k | xargs
    k X Y
    $ rows _,a p,q | mrclean run --header --set 'a=upper(_)' --set '*=concat(_, `_`)' --no-out-header
    pp,Pp
    $ rows '{"u":{"a":" x","b":"y "}}' | mrclean run --set 'u.*=trim(_)'
    {"u":{"a":"x","b":"y"}}
    $ mrclean run in.csv --set 'a,b=1'
    ! write _ for each
    ! `backquotes`
    ? 2
    $ mrclean run in.csv --set '`a,b`=1' --select '`a,b`' --top 1
    "a,b"
    1
  )x");
}

TEST_CASE("--unpivot makes a row of each column") {
  check_transcript(R"x(
    $ rows shop,mon,tue,note a,01,,x 'b,"3,5",4,y' >in.csv
    $ counted run in.csv --unpivot tue,mon
    shop,note,name,value
    a,x,tue,
    a,x,mon,01
    b,y,tue,4
    b,y,mon,"3,5"
    read 3, added 2, written 4, dropped 1, header 1
    $ mrclean run in.csv --into note,shop --unpivot '*' --top 2 | xargs
    note,shop shop,a mon,01
    $ mrclean run in.csv --unpivot mon --into day,note
    ! there is a column 'note' already
    ? 2
    $ mrclean run in.csv --unpivot mon --into day
    ! two different names
    ? 2
    $ rows '{"k":1,"a":{"n":2},"b":true}' '{"k":2}' | mrclean run --unpivot '!k' --set 'n=value.n'
    {"k":1,"name":"a","value":{"n":2},"n":2}
    {"k":1,"name":"b","value":true,"n":null}
    {"k":2,"name":"a","value":null,"n":null}
    {"k":2,"name":"b","value":null,"n":null}
    $ rows k,from,to a,3/9/2024,12/1/2024 b,4/30/2024,5/13/2024 |
    >   mrclean run --unpivot from,to --agg 'max(value)' --no-out-header
    2024-12-01 00:00:00
    $ rows 'k;a;b' 'x;1,5;2,25' 'y;1.250;3' | mrclean run --unpivot a,b --agg 'sum(value)' --no-out-header
    1256.75
    $ { seq -s, -f c%g 700; for i in 1 2 3; do seq -s, 700; done; } >wide.csv
    $ mrclean run wide.csv --unpivot c2.. --where 'name == concat("c", value)' --agg 'count(),sum(value)' | xargs
    count,sum_value 2097,736047
  )x");
}

TEST_CASE("--explode goes along several lists in step") {
  check_transcript(R"x(
    $ rows '{"a":[1,2],"b":["x\ny"],"s":"p1 q2 r3"}' '{"a":[],"s":""}' '{"a":7}' >in.jsonl
    $ counted run in.jsonl --explode 'a,b,s=extract_all(s, "\d")' --max-rejects 100%
    {"a":1,"b":"x\ny","s":"1"}
    {"a":2,"b":null,"s":"2"}
    {"a":null,"b":null,"s":"3"}
    {"a":null,"b":null,"s":null}
    read 3, added 2, written 4, rejected 1, bad-json 1
    $ rows '{"h":{"t":[1,2],"v":[{"c":5},{"c":6}]}}' | mrclean run --explode 'h.*' --flatten --to csv | xargs
    h.t,h.v.c 1,5 2,6
    $ mrclean run in.jsonl --explode 'x=a,x=b'
    ! two lists go into 'x'
    ? 2
  )x");
}

TEST_CASE("a nested array is exploded in place without a copy of it for each item") {
  check_transcript(R"x(
    $ { printf '{"d":{"rows":['; seq -f '{"n":%g},' 99999 | tr -d '\n'; echo '{"n":0}],"k":"x"}}'; } >in.jsonl
    $ mrclean run in.jsonl --explode d.rows | sed -n '1p;$p;$='
    {"d":{"rows":{"n":1},"k":"x"}}
    {"d":{"rows":{"n":0},"k":"x"}}
    100000
  )x");
}

TEST_CASE("--flatten replaces objects by their leaves") {
  check_transcript(R"x(
    $ rows '{"u":{"n":"a\"b","g":{"x":1,"y":[{"z":2}]}},"k":1,"e":{}}' '{"u":{"g":"none"},"k":2}' \
    >   '{"u":null,"k":3}' >in.jsonl
    $ mrclean run in.jsonl --flatten
    {"u.n":"a\"b","u.g.x":1,"u.g.y":[{"z":2}],"k":1,"e":{}}
    {"u.g":"none","k":2}
    {"k":3,"u":null}
    $ mrclean run in.jsonl --flatten --drop '*.y' --sort k:desc --clean-names --to csv
    u_n,u_g,u_g_x,k,e
    ,,,3,
    ,none,,2,
    "a""b",,1,1,{}
    $ rows '{"a.b":1,"a":{"b":2}}' | mrclean run --flatten
    {"a.b":1,"a.b_2":2}
    $ rows a,b '1,{}' | mrclean run --flatten
    a,b
    1,{}
    ! --flatten changed nothing
  )x");
}

TEST_CASE("--clean-names gives lower_snake_case") {
  check_transcript(R"x(
    $ rows "First Name,HTTPStatus,userIDs,Q1Sales,Men's (kg),Größe m²,नाम,%,first-name,2020" a,b,c,d,e,f,g,h,i,1 |
    >   mrclean run --header --clean-names | sed -n 1p
    first_name,http_status,user_ids,q1_sales,mens_kg,größe_m2,नाम,c8,first_name_2,2020
  )x");
}
