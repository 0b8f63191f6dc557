// --changes, and the counts of changed cells.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("--changes lists each changed cell row by row, and the summary counts them") {
  check_transcript(R"x(
    $ rows k,v,w ' a ,,x' 'B,2," y"' c,3,z > in.csv
    $ mrclean run in.csv --trim --fill v=0 --set 'k=lower(k)' --set 'new=1' --set 'w=w' --changes c --report r -o out 2>&1
    read 4 = written 3 + merged 0 + dropped 1 + rejected 0
      dropped  1 header        first at in.csv:1
      changed  2 --trim        first at in.csv:2
      changed  1 --fill v=0    first at in.csv:2
      changed  1 --set 'k=lower(k)' first at in.csv:3
      changed  0 --set w=w
    $ cat c; jq -c '[.changes[].cells]' r
    {"file":"in.csv","line":2,"column":"k","step":"--trim","before":" a ","after":"a"}
    {"file":"in.csv","line":2,"column":"v","step":"--fill v=0","before":"","after":"0"}
    {"file":"in.csv","line":3,"column":"w","step":"--trim","before":" y","after":"y"}
    {"file":"in.csv","line":3,"column":"k","step":"--set 'k=lower(k)'","before":"B","after":"b"}
    [2,1,1,0]
    $ mrclean run in.csv --trim --fill v=0 --set 'k=lower(k)' --set 'new=1' 2>said | cmp - out; grep -c changed said || true
    0
  )x");
}

TEST_CASE("a change stays listed when its row or its column is dropped") {
  check_transcript(R"x(
    $ rows k,v 'a ,1' 'b, 2' 'c,x' > in.csv
    $ mrclean run in.csv -q --trim --set 'v=v * 10' --where 'v > 10' --select k --changes c.gz
    k
    b
    ! rejected 1 of 4 lines
    $ zcat c.gz | jq -c '[.line, .column, .before, .after]'
    [2,"k","a ","a"]
    [2,"v","1","10"]
    [3,"v"," 2","2"]
    [3,"v","2","20"]
  )x");
}

TEST_CASE("changes after a gathering follow, and a group's row shows its columns") {
  check_transcript(R"x(
    $ rows k,v b,1 a, a,3 > in.csv
    $ mrclean run in.csv -q --fill v=2 --sort k --set 'k=upper(k)' --group k --agg 'n=sum(v)' --set 'n=least(n, 4)' --changes c
    k,n
    A,4
    B,1
    $ jq -c '[.line, .before, .after, .row]' c
    [3,"","2",null]
    [2,"b","B",null]
    [3,"a","A",null]
    [4,"a","A",null]
    [null,"5","4",{"k":"A","n":5}]
  )x");
}

TEST_CASE("changes within JSON are listed under their nested names") {
  check_transcript(R"x(
    $ rows '{"id":" 1","u":{"name":" ann","age":null}}' '{"id":2,"u":{"name":"BO"}}' > in.jsonl
    $ mrclean run in.jsonl -q --set 'u.name=upper(u.name)' --fill u.age=0 --set 'u.new=1' --changes c -o out
    $ jq -c '[.line, .column, .before, .after]' c
    [1,"u.name"," ann"," ANN"]
    [1,"u.age","","0"]
    [2,"u.age","","0"]
    $ mrclean run in.jsonl -q --trim --where 'u.name == "ann"' --changes c; jq -r .column c
    {"id":"1","u":{"name":" ann","age":null}}
    id
    $ mrclean run in.jsonl -q --trim --set u.age=1 --select u.name --changes c --to csv; jq -r .column c | xargs
    u.name
    ann
    BO
    id u.name u.age u.age
    $ mrclean run in.jsonl -q --trim --flatten --set 'u.name,id=lower(_)' --changes c -o out
    $ jq -c '[.line, .column, .before, .after]' c
    [1,"id"," 1","1"]
    [1,"u.name"," ann","ann"]
    [2,"u.name","BO","bo"]
    $ { repeat 200 '{"a":1}'; rows '{"a":1,"la\"te":" x\t","o":{"p":" q"}}'; } > late.jsonl
    $ mrclean run late.jsonl -q --trim --changes c | tail -1; jq -c '[.line, .column, .before, .after]' c
    {"a":1,"la\"te":"x","o":{"p":" q"}}
    [201,"la\"te"," x\t","x"]
  )x");
}

TEST_CASE("--changes has the same bytes at any threads and memory") {
  check_transcript(R"x(
    $ { rows id,tags; seq 30000 | sed 's/.*/& ,a b c/'; } > in.csv
    $ job() { mrclean run in.csv -q --trim --explode 't=split(tags, " ")' --set 't=upper(t)' --sort t:desc --set 'id=id + 1' -o out "$@"; }; job -j1 --changes one; job -j64 --changes many; job -j3 --memory 8M --changes small
    $ cmp one many; cmp one small; wc -l < one; head -5 one | jq -r .after | xargs
    210000
    1 A B C 2
    $ mrclean run -q --trim -j4 --changes piped -o out < <(cat in.csv); jq .line piped | cmp - <(seq 2 30001)
  )x");
}

TEST_CASE("--changes is guarded and published as --rejects is") {
  check_transcript(R"x(
    $ rows a ' 1' > in.csv; echo old > c
    $ mrclean run in.csv --changes in.csv || echo $?
    2
    ! --changes in.csv is also the input
    $ mrclean run in.csv --changes c --rejects c || echo $?
    2
    ! are the same file
    $ mrclean lines in.csv --changes c || echo $?
    2
    ! --changes
    $ gzip < in.csv | head -c 15 > cut.gz; mrclean run in.csv cut.gz --trim --changes c -o out || cat c
    old
    $ mrclean run in.csv --trim --min-rows 5 --changes c -o out || jq -r .after c
    1
    $ mrclean run in.csv --changes c -o out; wc -c < c
    0
    $ mrclean run in.csv --set "a=\"$(repeat 99 é | tr -d '\n')\"" --changes c -o out; jq '.step | length, endswith("é...")' c
    58
    true
  )x");
}

TEST_CASE("-v tells the shares of the CPU time that take turns") {
  check_transcript(R"x(
    $ seq 200000 | gzip > in.gz; mrclean lines in.gz -v -o out 2>&1 | tr -d %, | awk '$1 == "cpu" { print ($5 > 0), ($7 > 0), ($11 > 0), ($5 + $7 + $11 < 100) }'
    1 1 1 1
  )x");
}
