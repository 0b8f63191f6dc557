#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("columns are dropped and renamed in their places") {
  check_transcript(R"(
    $ rows a,B,c,d 1,2,3,4 >in.csv; mrclean run in.csv --drop b --rename c=d,d=c
    a,d,c
    1,3,4
    $ mrclean run in.csv --rename a=c
    ! two columns would be named 'a'
    ! ^
    ? 2
    $ mrclean run in.csv --drop '*'
    ! no column would be left
    ? 2
    $ { repeat 100 '{"id":1,"pin":7,"u":{"mail":"m","age":3}}'; rows '{"pin":8,"late":true,"u":5}'; } >in.jsonl
    $ mrclean run in.jsonl --sort id --then --drop pin,u.mail | uniq
    {"id":1,"u":{"age":3}}
    {"u":5,"late":true}
    $ mrclean run in.jsonl --drop u.mial -o out
    ! did you mean 'u.mail'
    ? 2
  )");
}

TEST_CASE("a list becomes rows, and the account balances") {
  check_transcript(R"(
    $ rows '{"o":1,"items":[{"n":2,"t":["a","b"]},{"n":"x","t":[]}]}' '{"o":2}' '{"o":3,"items":7}' >in.jsonl
    $ counted run in.jsonl --explode item=items --explode tag=item.t --check 'n: is_null(item) or item.n > 0' --select o,tag
    {"o":1,"tag":"a"}
    {"o":1,"tag":"b"}
    {"o":2,"tag":null}
    read 3, added 2, written 3, rejected 2, bad-json 1, bad-number 1, rules n 1
    $ rows tags '"[""a"", 1]"' | mrclean run --from csv --explode tags --to jsonl
    {"tags":"a"}
    {"tags":1}
    $ seq -s ' ' 1000000 | mrclean run --from lines --explode 'n=split(line, " ")' --drop line --dedupe n --keep last \
    >   --memory 8M | cmp - <(seq 1000000)
    ! read 1 + added 999999 = written 1000000
    $ rows a 1 | mrclean run --set 'b=extract_all(a, ".")'
    ! --explode
    ? 2
  )");
}

TEST_CASE("a window keeps every row, in its order") {
  check_transcript(R"(
    $ rows k,t,v a,3,NA b,1,5 a,1,2 a,2, >in.csv
    $ mrclean run in.csv --sort t --then --window 'i=row_number(),v=fill_down(v),s=running_sum(v),z=last(t),p=previous(t)' --over k
    k,t,v,i,s,z,p
    b,1,5,1,5,1,
    a,1,2,1,2,3,
    a,2,2,2,2,3,1
    a,3,2,3,2,3,2
    $ mrclean run in.csv --group k --agg 'n=count()' --window 'all=sum(n)' --then --set 'share=n / all' --no-out-header
    a,3,4,0.75
    b,1,4,0.25
    $ mrclean run in.csv --agg 'previous(v)'
    ! write --window
    ? 2
  )");
}

TEST_CASE("a lookup takes several keys, and counts its misses") {
  check_transcript(R"(
    $ rows land,code,name NO,1,Oslo PE,1,Lima >t.csv; rows country,code PE,1 NO,2 | counted run --lookup t.csv:country=land,code
    country,code,name
    PE,1,Lima
    NO,2,
    read 3, written 2, dropped 1, header 1, unmatched 1
    ! 1 row has no match in t.csv, first at -:3
  )");
}

TEST_CASE("the word-count and visits recipes") {
  check_transcript(R"(
    $ rows "Don't, don't!" '...' 'Été 2 été' | mrclean run -f word-count
    word→count
    don't→2
    été→2
    2→1
    $ get() { rows "$1 - - [02/Mar/2021:$2 +0100] \"GET /$3 HTTP/1.1\" 200 10"; }
    > { get ::1 10:29:00 b; get ::1 10:00:00 a; get ::2 10:10:00 c; get ::1 11:00:00 d; } |
    >   mrclean run -f visits --then --select ip,visit,start,requests,exit --no-out-header
    ::1→1→2021-03-02 10:00:00+01:00→2→/b
    ::2→1→2021-03-02 10:10:00+01:00→1→/c
    ::1→2→2021-03-02 11:00:00+01:00→1→/d
  )");
}

TEST_CASE("the access-log recipe gives the right fields or none") {
  check_transcript(R"(
    $ at='- - [18/Sep/2013:06:49:18 +0000]'
    > rows "192.0.2.1 $at \"GET /a b HTTP/1.1\" 200 5" "example.org:80 192.0.2.2 $at \"GET /c HTTP/1.1\" 200 5 \"-\" \"curl\" 0.1" \
    >   "192.0.2.3 $at \"GET /d HT192.0.2.9 $at \"GET /e HTTP/1.1\" 200 7" "192.0.192.0.2.9 $at \"GET /e HTTP/1.1\" 200 7" \
    >   "192.0.2.4 $at \"GET /f HTTP/1.1\" 200 5 \"-\" \"Mozi" | counted run -f access-log --select ip,url --no-out-header
    192.0.2.1→/a b
    192.0.2.2→/c
    read 5, written 2, rejected 3, no-match 3
    $ at='- - [18/Sep/2013:06:49:18 +0000]'
    > rows "192.0.2.1 $at \"M-SEARCH * HTTP/1.1\" 400 5" "192.0.2.2, 2001:db8::7, 10.0.0.1 $at \"GET / HTTP/1.1\" 200 5" \
    >   "::1 $at \"PUT / HTTP/1.1\" 200 5 \"-\" \"curl\" [::1]:8080 up=[2001:db8::1]:80, 0.1" |
    >   mrclean run -f access-log --select ip,method --no-out-header
    192.0.2.1→M-SEARCH
    192.0.2.2→GET
    ::1→PUT
  )");
}

TEST_CASE("workers that share the tables of many keys give what one worker does") {
  check_transcript(R"sh(
    $ awk 'BEGIN { print "k,n"; for (i = 0; i < 450000; i++) print "k" i * 7 % 150000 "," i }' > in.csv
    $ echo 'count(),sum(n),min(n),first(n),last(n),word=max(concat("w", n))' > figures
    $ for job in "--group k --agg" "--over k --window"; do
    >   for machine in -j1 -j4 '-j3 --memory 160M'; do
    >     mrclean run in.csv $job "$(cat figures)" $machine --report report | cat - report | cksum
    >   done | uniq | wc -l
    > done
    1
    1
    $ mrclean run in.csv --group k --agg "$(cat figures)" -j4 | sed -n '2p;$='
    k0,3,450000,0,0,300000,w300000
    150001
  )sh");
}
