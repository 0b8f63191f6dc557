#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("each kind of join keeps its rows, and accounts for the others") {
  check_transcript(R"x(
    $ rows order,sku,note o1,B,x o2,,y o3,A,z o4,Z,w >in.csv
    $ rows code,note A,first C,third B,second A,again ,none >goods.csv
    $ counted run in.csv --join goods.csv:sku=code
    order,sku,note,note_2
    o1,B,x,second
    o3,A,z,first
    o3,A,z,again
    read 5, added 1, written 3, dropped 3, header 1, unmatched 2
    $ mrclean run in.csv --how full --join goods.csv:sku=code --drop note --no-out-header | xargs
    o1,B,second o2,, o3,A,first o3,A,again o4,Z, ,C,third ,,none
    $ mrclean run in.csv --join goods.csv:sku=code --how left --where 'order == "o4"' --to jsonl
    {"order":"o4","sku":"Z","note":"w","note_2":null}
    $ counted run in.csv --join goods.csv:sku=code --how anti --select order | xargs
    order o2 o4 read 5, written 2, dropped 3, header 1, matched 2
    $ lost run in.csv --join goods.csv:sku=code --how semi | xargs
    1 header 3 unmatched sku 5 unmatched sku
    $ mrclean run in.csv --join goods.csv:sku=code --how full --require order --rejects list -o /dev/null
    $ jq -c '.row // empty' list
    {"sku":"C"}
    {"sku":""}
    $ mrclean run in.csv --lookup goods.csv:sku=code
    ! has the key 'A' more than once
    ! write --join
    ? 2
  )x");
}

TEST_CASE("a row that only the table has keeps its key") {
  check_transcript(R"x(
    $ rows '{"u":{"id":1}}' >in.jsonl; rows '{"id":2,"v":true}' >t.jsonl
    $ mrclean run in.jsonl --join t.jsonl:u.id=id --how full
    ! --set key=u.id
    ? 2
    $ mrclean run in.jsonl --set key=u.id --join t.jsonl:key=id --how full
    {"u":{"id":1},"key":1,"v":null}
    {"u":null,"key":2,"v":true}
    $ mrclean run --join -:id <t.jsonl
    ! only once
    ? 2
  )x");
}

TEST_CASE("a table is read and mended by its own lines, and may be a pipe or a folder") {
  check_transcript(R"x(
    $ rows id,n 7,1 8,2 >in.csv; mkdir parts
    $ rows '# export' '007|1/13/2024;2/20/2023' >parts/a.txt; rows '008|3/14/2022' >parts/b.txt
    $ mrclean run in.csv --join parts:id --with 'comment #' --with 'delimiter |' --with 'columns id,days' \
    >   --with 'set id=num(id)' --with 'explode day=split(days, ";")' --with 'drop days' | xargs
    id,n,day 7,1,1/13/2024 7,1,2/20/2023 8,2,3/14/2022
    $ mrclean run in.csv --lookup <(rows id,day 7,1/13/2024 8,12/14/2022):id --agg 'min(day)' --no-out-header
    2022-12-14 00:00:00
    $ rows 1,2 10,20 11,21 | mrclean run --lookup <(rows id,v 10,ten):1=id --select v,2 | xargs
    v,2 ten,20 ,21
    $ mrclean run in.csv --join in.csv:id --with 'sort id'
    ! a reading option or a row step
    ? 2
    $ mrclean run in.csv --join <(mrclean run in.csv --top 1):id --no-out-header
    7,1,1
    $ mrclean run in.csv --join in.csv:key
    ! in the table in.csv: unknown column 'key'
    ? 2
  )x");
}

TEST_CASE("a table's bad lines end the run unless they are allowed, and are listed") {
  check_transcript(R"x(
    $ rows id 1 2 >in.csv; rows id,v 1,a 2 3,c 4,d >t.csv
    $ mrclean run in.csv --join t.csv:id -o out.csv --rejects list
    ! t.csv:3
    ! --max-rejects 1
    ? 3
    $ ls; jq -c '[.file, .line, .reason]' list
    in.csv
    list
    t.csv
    ["t.csv",3,"field-count"]
    $ mrclean run in.csv --join t.csv:id --max-rejects 1 -q | xargs
    id,v 1,a
    ! in the table t.csv: rejected 1
    $ mrclean run in.csv --join t.csv:id --with pad | xargs
    id,v 1,a 2,
    $ : >none.csv; mrclean run in.csv --join none.csv:id --how anti
    ! none.csv: it is empty
    ? 3
    $ rows id >none.csv; mrclean run in.csv --join none.csv:id --how anti | xargs
    id 1 2
  )x");
}

TEST_CASE("the note on unmatched rows names a key that nearly matches") {
  check_transcript(R"x(
    $ rows a,b 'Oslo ,7' Rome,1 >in.csv; rows a,b,v OSLO,007,x Rome,1,y >t.csv
    $ mrclean run in.csv --join t.csv:a,b -q --select v | xargs
    v y
    ! 1 row has no match in t.csv, first at in.csv:2
    ! 'OSLO, 007' differs only in case, spaces or leading zeros
    $ mrclean run in.csv --join t.csv:a,b --how anti -q 2>&1 >/dev/null | grep -c differs
    1
    $ rows a,b Bern,7 | mrclean run --join t.csv:a,b --how anti -q 2>&1 | xargs
    a,b Bern,7
  )x");
}

TEST_CASE("a join gives the same bytes by its index and through the sorter") {
  check_transcript(R"x(
    $ awk 'BEGIN { print "k,a"; for (i = 0; i < 30000; i++) print (i % 15000 ? i * 7 % 40009 : "hot") "," i }' >in.csv
    $ awk 'BEGIN { print "k,b"; for (i = 0; i < 120000; i++) print (i % 2 ? i % 50021 : "hot") ",row " i }' >t.csv
    $ for how in inner full anti; do
    >   job=(run in.csv --where 'a != 9' --join t.csv:k --how "$how" --where 'not k ~ "3$"' -j2)
    >   mrclean "${job[@]}" -o one.csv --rejects one.list --report one.json
    >   mrclean "${job[@]}" -o two.csv --rejects two.list --report two.json --memory 8M -v 2>log
    >   cmp one.csv two.csv && cmp one.list two.list && cmp one.json two.json && grep -c ^merge log
    > done
    2
    2
    2
    $ mrclean run in.csv --lookup t.csv:k --memory 8M -o out.csv
    ! more than once
    ? 2
  )x");
}

TEST_CASE("a table's total is not summed with its rows") {
  check_transcript(R"x(
    $ rows year 2020 >in.csv; rows shop,year,v north,2020,1 south,2020,2 Total,2020,3 >t.csv
    $ mrclean run in.csv --join t.csv:year --agg 'sum(v)' --to lines
    ! in the table t.csv
    ! --skip-last 1
    ! goes in --with
    ? 3
    $ mrclean run in.csv --join t.csv:year --with 'skip-last 1' --agg 'sum(v)' --to lines
    3
  )x");
}
