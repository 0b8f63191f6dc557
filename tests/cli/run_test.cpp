// The user's own job.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("a field that no step changes keeps its text") {
  check_transcript(R"(
    $ rows a,b,c,d '0752,1E5,123456789012345678901, x ' |
    >   mrclean run --where 'a > 1 and b > 1' --sort c
    a,b,c,d
    0752,1E5,123456789012345678901, x 
  )");
}

TEST_CASE("a later stage works on the rows of the one before, in one account") {
  check_transcript(R"(
    $ rows k,n a,2 b,9 a,x a,5 c,1 >in.csv
    $ counted run in.csv --sort n:desc --then --dedupe k --then --where 'n > 1' --select k
    k
    b
    a
    read 6, written 2, merged 2, dropped 2, header 1, filter 1
    $ mrclean run in.csv --group k --agg 'n=count()' --then --check 'n < 2' -o /dev/null \
    >   --rejects /dev/stdout | tail -1
    {"kind":"rejected","reason":"check","column":"n","failed":["n < 2"],"row":{"k":"a","n":3}}
    ! first in a group's row, where n is '3'
    $ mrclean run in.csv --sort k --then --set 'n=n + 1' --max-rejects 0 -o out.csv
    ! first at in.csv:4, where n is 'x'
    ? 3
    $ (echo n; seq 30) | mrclean run --sort n --then --check 'n < 5' -o out.csv
    ! 26 of its 31 lines were rejected
    ? 3
    $ counted run in.csv --where 'k == "z"' --agg 'n=count()' --then --where 'n > 0'
    n
    read 6, added 1, dropped 7, header 1, filter 6
  )");
}

TEST_CASE("a lookup table is checked") {
  check_transcript(R"(
    $ rows name,id,price tea,1,2 米,2, >t.csv; rows id 2 1 01 >in.csv
    $ mrclean run in.csv --lookup t.csv:id --no-out-header
    2,米,
    1,tea,2
    01,,
    $ mrclean run in.csv --lookup t.csv:id --lookup t.csv:id | sed -n 1p
    id,name,price,name_2,price_2
    $ mrclean run in.csv --set ids=id --lookup t.csv:ids
    ! t.csv: unknown column 'ids'; did you mean 'id'?
    ? 2
    $ rows rice,2,3 >>t.csv; mrclean run in.csv --lookup t.csv:id
    ! t.csv has the key '2' more than once
    ? 2
  )");
}

TEST_CASE("columns are named by a header, by --columns or by number") {
  check_transcript(R"(
    $ rows x,y 1,2 > in.csv; mrclean run in.csv --no-header --select c2
    y
    2
    $ mrclean run in.csv --columns a,b --select b --out-header
    b
    y
    2
    $ mrclean run in.csv --columns a,b --header
    a,b
    1,2
    $ rows 'WARN  disk is  full' | mrclean run --from ws --columns level,rest... --to jsonl
    {"level":"WARN","rest":"disk is  full"}
    $ rows a,b 1 1,2,3 1,2,, , a,b | lost run --from csv
    1 header
    2 field-count
    3 field-count
    4 field-count
    6 header
  )");
}

TEST_CASE("--skip says how many lines are titles") {
  check_transcript(R"(
    $ rows Sales,May a,b 1,2 3,4 > in.csv
    $ counted run in.csv --skip 1 --no-out-header
    1,2
    3,4
    read 4, written 2, dropped 2, header 1, title 1
  )");
}

TEST_CASE("fixed width, regular expressions and plain lines") {
  check_transcript(R"(
    $ rows 'ab 12X' 'cd  3Y' short > in
    > counted run in --from fixed --columns k@1-2,n@3-5,q@6 --trim
    ab→12→X
    cd→3→Y
    read 3, written 2, rejected 1, field-count 1
    $ counted run in --from regex --pattern '(?P<n>\d+)(?P<q>.)' --select q,n
    X→12
    Y→3
    read 3, written 2, rejected 1, no-match 1
    $ rows 'a,"b' 'c→d' | mrclean run --from lines --set 'line=upper(line)'
    A,"B
    C→D
  )");
}

TEST_CASE("inputs are aligned by name, and no column is lost in silence") {
  check_transcript(R"(
    $ rows a,b 1,2 > 1.csv; rows 'b→a' '4→3' > 2.tsv; rows a,b,c 5,6,7 > 3.csv
    > mrclean run 1.csv 2.tsv
    a,b
    1,2
    3,4
    $ mrclean run 1.csv 3.csv
    a,b,c
    1,2,
    5,6,7
    ! 1.csv: it has no column 'c'
    $ mrclean run 1.csv 3.csv --select b; mrclean run 1.csv 3.csv --agg 'a=sum(a)'
    b
    2
    6
    a
    6
    $ { repeat 100 '{"a":1}'; rows '{"a":2,"late":true}'; } > in.jsonl; mrclean run in.jsonl |
    >   tail -1
    {"a":2,"late":true}
    $ mrclean run in.jsonl -o out.csv
    ! in.jsonl:101
    ! late
    ? 2
    $ mrclean run in.jsonl --columns late,a --to csv | tail -1
    true,2
  )");
}

TEST_CASE("row steps apply in the order written") {
  check_transcript(R"(
    $ rows k,n a,NA b,5 ,7 > in.csv; mrclean run in.csv --fill n=0 --require '*' --select n,key=k
    n,key
    0,a
    5,b
    $ lost run in.csv --require n --fill n=0 --set n=n+1 --where 'n > 6' --check 'k != ""'
    1 header
    2 null "n"
    3 filter
    4 check "k"
    $ rows 'name→k' 'Ash→a' > t.tsv; mrclean run in.csv --lookup t.tsv:k
    k,n,name
    a,NA,Ash
    b,5,
    ,7,
    $ rows 'Alder→a' >> t.tsv; mrclean run in.csv --lookup t.tsv:k
    ! t.tsv
    ! 'a'
    ? 2
  )");
}

TEST_CASE("dedupe, group, sort, top and split work together") {
  check_transcript(R"(
    $ rows g,n b,1 a,2 b,1 b,NA b,1.0 10,9 9,3 a,0.5 > in.csv; counted run in.csv --dedupe g
    g,n
    b,1
    a,2
    10,9
    9,3
    read 9, written 4, merged 4, dropped 1, header 1
    $ mrclean run in.csv --dedupe '*' --agg 'c=count(),k=count(n),s=sum(n),m=mean(n),lo=min(n),hi=max(n)' \
    >   --agg 'f=first(n),l=last(n)' --group g
    g,c,k,s,m,lo,hi,f,l
    9,1,1,3,3,3,3,3,3
    10,1,1,9,9,9,9,9,9
    a,2,2,2.5,1.25,0.5,2,2,0.5
    b,3,2,2,1,1,1,1,1.0
    $ counted run in.csv --split-by g --sort n:desc --top 1 --per g -o out; tail -qn1 out/*.csv
    read 9, written 4, dropped 5, header 1, filter 4
    10,9
    9,3
    a,2
    b,1
    $ rows k,n a,oops a,2 | mrclean run --set 'n=num(n)' --dedupe k --agg 's=sum(n)'
    s
    2
    ! bad-number
  )");
}

TEST_CASE("a sort puts numbers before text before nulls, in either direction") {
  check_transcript(R"(
    $ rows NA b 10 null 1e1 -2 B 9 > in; for order in '' :desc :text; do
    >   mrclean run in --columns x --sort x$order | paste -sd' '; done
    -2 9 10 1e1 B b NA null
    10 1e1 9 -2 b B NA null
    -2 10 1e1 9 B NA b null
  )");
}

TEST_CASE("the output's format follows --to, then its name, then the input") {
  check_transcript(R"(
    $ rows n,s 07,=1+1 -2,@x > in.csv; mrclean run in.csv --set m=n*2 -o out.jsonl.gz; zcat out.*
    {"n":"07","s":"=1+1","m":14}
    {"n":"-2","s":"@x","m":-4}
    $ mrclean run in.csv --select s --to lines -o out.csv; cat out.csv
    =1+1
    @x
    $ mrclean run in.csv --to excel-csv | cat -v
    M-oM-;M-?n,s
    07,'=1+1
    -2,'@x
  )");
}

TEST_CASE("expressions are exact, and a null or a bad value has its rule") {
  check_transcript(R"(
    $ rows 'a,b c' 0.1,3 NA,3 x,3 1,0 1e35,3 > in.csv
    $ mrclean run in.csv --set 'q=a / `b c`' --set 'small=a < 1' --set 'other=a != 5'
    a,b c,q,small,other
    0.1,3,0.033333333333,true,true
    NA,3,,false,false
    ! 1 bad-number
    ! 2 out-of-range
    $ rows a,b 1.0,1 10,9 |
    >   mrclean run --set 'x=a == b' --set 'y=a == 1' --set 'z=a > b' --set 'w=a > "9"'
    a,b,x,y,z,w
    1.0,1,false,true,false,false
    10,9,false,false,true,false
    $ rows t '1970-01-02 0:00' |
    >   TZ=Asia/Tokyo mrclean run --from csv --set 't=format_time(time(t), "%s")'
    t
    86400
    $ rows 'a;b' '1,5;2' | mrclean run --decimal-comma --agg 's=sum(a * b)'
    s
    3
  )");
}

TEST_CASE("a column has the same numbers for every step that reads it") {
  check_transcript(R"(
    $ rows k,n a,1 b,x a,NA b,2.50 c,x > in.csv
    $ mrclean run in.csv --where 'k == "b" or n > 0' --set 'm=n * 2' --agg 's=sum(n),t=max(m)'
    s,t
    3.5,5
    ! 2 bad-number
    $ rows a,b 3,3 5,1 0,1 > in.csv
    $ for more in --top=9 --dedupe=a; do
    >   mrclean run in.csv --null 0 $more --agg 'n=count(a - b),m=mean(a - b),f=first(a - b)'
    > done
    n,m,f
    2,2,0
    n,m,f
    2,2,0
  )");
}
