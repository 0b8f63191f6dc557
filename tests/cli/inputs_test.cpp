// Where input comes from, and how its bytes become records.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("inputs are read in the order given, and a folder in byte order of path") {
  check_transcript(R"(
    $ mkdir -p d/a d/_logs; for f in d/a/z d/a.b d/B d/.hidden d/_SUCCESS d/_logs/x d/c._COPYING_; do
    >   printf $f > $f; done
    $ rows stdin | mrclean lines <(rows pipe) d - d/.hidden
    pipe
    d/B
    d/a.b
    d/a/z
    stdin
    d/.hidden
    $ mrclean lines d missing
    ! missing
    ? 1
  )");
}

TEST_CASE("compression is known by its first bytes, and damage is an error") {
  check_transcript(R"(
    $ { rows a | gzip; rows b | gzip; } > one.txt; rows plain > two.gz
    $ rows c | zstd | mrclean lines one.txt two.gz -
    a
    b
    plain
    c
    $ seq 9999 | gzip > whole; head -c 9000 whole > cut.gz; mrclean lines cut.gz -o out
    ! cut.gz
    ? 1
    $ seq 9999 | zstd > whole; head -c -1 whole > cut.zst; mrclean lines cut.zst -o out
    ! cut.zst
    ? 1
    $ test ! -e out
  )");
}

TEST_CASE("every line end ends a line, and each input may have a byte-order mark") {
  check_transcript(R"(
    $ printf '\xef\xbb\xbfa\r\nb\rc\n\rd' > in; counted lines in in | paste -sd' '
    a b c d a b c d read 10, written 8, dropped 2, blank 2
  )");
}

TEST_CASE("encodings are named, never guessed") {
  check_transcript(R"(
    $ rows '1870001→云南→大理→移动→1→2→3' > in; iconv -f utf-8 -t gb18030 in > gb; mrclean phone gb
    ! --encoding
    ? 3
    $ mrclean phone gb --encoding gb18030
    187→云南→大理→移动
    $ iconv -f utf-8 -t utf-16 in > wide; mrclean phone wide --encoding utf-16
    187→云南→大理→移动
    $ for task in bike weather lines ncdc phone run; do
    >   mrclean $task wide 2> errors; echo $? $(grep -c -e --encoding errors); done | uniq
    3 1
    $ short 19850101 +00011 | sed 's/$/\xff/' | mrclean ncdc
    1985→1
  )");
}

TEST_CASE("the separator is that of each input's first rows") {
  check_transcript(R"(
    $ rows 'a→b' '1,5→x' > 1; rows a,b '2,x y' > 2; rows 'a;b' '3,5;x' > 3; rows 'a|b' '4|x' > 4
    $ rows '  a   b' '5 x ' > 5; mrclean run 1 2 3 4 5
    a→b
    1,5→x
    2→x y
    3,5→x
    4→x
    5→x
    $ rows a:b,c 1:2,3 | mrclean run --delimiter : --select a
    a
    1
  )");
}

TEST_CASE("the first rows are the same however the bytes arrive") {
  check_transcript(R"-(
    $ { rows 'March trips'; sleep 0.1; repeat 3 "$(trip | tr '\t' ,)"; } | counted bike -o out
    read 4, written 3, rejected 1, field-count 1
  )-");
}

TEST_CASE("quotes within fields are plain text, also beside quoted and padded fields") {
  check_transcript(R"(
    $ rows 'a→b' '1→27" by 5"' '2→x""y' | mrclean run -q
    a→b
    1→27" by 5"
    2→x""y
    $ rows a,b '27",1' '5","""x"' | mrclean run -q --to tsv
    a→b
    27"→1
    5"→"""x"
    $ rows 'a→b' '"x y"→"1"' '"→z"→"2"' | mrclean run -q --trim --to csv
    a,b
    x y,1
    z,2
  )");
}

TEST_CASE("a stray quote costs at most its own line") {
  check_transcript(R"(
    $ rows a,b '1,"x, ""y""' 'z"' '2,5" disk' '3,"open' 4,plain '5,"shut"early' '6,""' > in.csv
    $ mrclean run in.csv --to jsonl; lost run in.csv
    {"a":"1","b":"x, \"y\"\nz"}
    {"a":"2","b":"5\" disk"}
    {"a":"4","b":"plain"}
    {"a":"6","b":""}
    1 header
    5 bad-quote
    7 bad-quote
    $ rows 'a→b' '1→"open' '2→"shut"early' | mrclean run --to jsonl
    {"a":"1","b":"\"open"}
    {"a":"2","b":"\"shut\"early"}
    $ rows a,b '"1,2"' | mrclean run --no-quotes --to jsonl
    {"a":"\"1","b":"2\""}
  )");
}

TEST_CASE("JSON values keep their digits and their types") {
  check_transcript(R"(
    $ rows '{"id":123456789012345678901,"x":1E5,"u":{"a": [1, 2.50]},"s":"\u00e9"}' > in
    $ mrclean run in; mrclean run in --select u.a,s,x --to tsv
    {"id":123456789012345678901,"x":1E5,"u":{"a":[1,2.50]},"s":"é"}
    u.a→s→x
    [1,2.50]→é→1E5
  )");
}

TEST_CASE("bad JSON costs its own line") {
  check_transcript(R"(
    $ nest() { printf '{"a":%s1%s}\n' $(repeat $1 [ | tr -d '\n') $(repeat $1 ] | tr -d '\n'); }
    > { rows '{"a":1} x' '{"a":"\ud800"}' '{"a":' '[1]'; nest 255; nest 256; } |
    >   lost run --from jsonl
    1 bad-json
    2 bad-json
    3 bad-json
    4 bad-json
    6 bad-json
  )");
}

TEST_CASE("each element of a JSON array is a record, and broken syntax ends the run") {
  check_transcript(R"(
    $ rows '[' ' {"a":' '1}, {"a": "],"},' ' 7,' ' {"a": 3}' ']' > in.json; mrclean run in.json
    {"a":1}
    {"a":"],"}
    {"a":3}
    ! in.json:4
    $ head -n 5 in.json | mrclean run -o out
    ! ]
    ? 1
    $ sed 's/3}/3 4}/' in.json > broken.json; mrclean run broken.json -o out
    ! broken.json:5
    ? 1
    $ { rows [; repeat 200000 '{"a":"0123456789"},'; rows '{"a":1}]'; } |
    >   mrclean run --agg 'n=count()'
    {"n":200001}
  )");
}

TEST_CASE("a record may have 16 MiB and no more") {
  check_transcript(R"(
    $ { rows a b; head -c 16M /dev/zero | tr '\0' x; } > in; mrclean lines in | wc -c
    16777221
    $ rows x >> in; mrclean lines in -o out
    ! in:3
    ! 16 MiB
    ? 1
    $ mrclean bike <(tr '\0' x < /dev/zero)
    ! 16 MiB
    ? 1
  )");
}

TEST_CASE("many inputs need few descriptors") {
  check_transcript(R"(
    $ mkdir d; rows a | gzip > one; tee d/{1..200} < one > /dev/null
    $ ulimit -n 32; counted lines d -j8 -o out
    read 200, written 200
  )");
}

TEST_CASE("phone finds its columns by a header that names them all") {
  check_transcript(R"(
    $ rows 运营商,城市,省份,号段 移动,惠州,广东,1341307 | mrclean phone
    134→广东→惠州→移动
  )");
}

TEST_CASE("--skip counts lines however the bytes arrive") {
  check_transcript(R"(
    $ printf 'x\r\ny\r\na,b\r\n1,2\r\n' | dd bs=1 status=none | mrclean run --skip 2
    a,b
    1,2
    $ seq 300000 | mrclean run --from lines --skip 299999
    300000
    $ seq 3 | mrclean run --skip 5
    ! read 3 = written 0
  )");
}

TEST_CASE("a separator at the end of every row of one column is not part of it") {
  check_transcript(R"(
    $ rows a, 1, 2, | mrclean run --to jsonl --top 1
    {"a":"1"}
  )");
}

TEST_CASE("a job is still checked when its input is empty") {
  check_transcript(R"(
    $ echo '[]' | mrclean run --where 'a > 1' --sort b --to csv
    $ mrclean run --agg 'count()' < /dev/null
    0
    $ mrclean run --where 'a > > 1' < /dev/null
    ! ^
    ? 2
  )");
}

TEST_CASE("a later header in other words is dropped, unless it moves a column") {
  check_transcript(R"(
    $ rest=bikeid,from,to,city; trip='1/31/2020 8:00,1/31/2020 8:09,7,a,b,c,10.1,50.1,10.2,50.3'
    > { echo starttime,stoptime,$rest,start_lon,start_lat,end_lon,end_lat; yes "$trip" | head -150 || :; } > old
    > rows "Start Time,Stop Time,$rest,Start Lng,Start Lat,End Lng,End Lat" "$trip" > new
    > rows "Start Time,Stop Time,$rest,Start Lat,Start Lng,End Lat,End Lng" "$trip" > moved
    $ cat old new | mrclean bike | wc -l
    151
    ! dropped 2 + rejected 0
    $ tail -n +2 old | cat - moved > in; mrclean bike in --columns start,end,bike,from,to,city,start_lon,start_lat,end_lon,end_lat | wc -l
    151
    $ cat old moved > in; mrclean bike in
    ! in:152: the header comes again with its columns in another order
    ? 3
    $ rows 1341307,广东,惠州,移动 号段,省份,城市,运营商 1341308,广东,惠州,移动 | mrclean phone
    134→广东→惠州→移动
    ! dropped 1 + rejected 0
    $ rows 1341307,广东,惠州,移动 号段,城市,省份,运营商 1341308,惠州,广东,移动 > in; mrclean phone in
    ! another order
    ? 3
  )");
}

TEST_CASE("advice on --decimal-comma is given only where it would help") {
  check_transcript(R"(
    $ echo '1,1/31/2020 8:00,1/31/2020 8:09,7.0,a,b,c,10.1,50.1,10.2,50.3' > in
    > { mrclean bike in 2>&1 || :; } | grep -o -e 'An id is digits' -e decimal-comma
    An id is digits
    $ rows n 1.5 | mrclean run --decimal-comma --agg 'sum(n)'
    ! leave out --decimal-comma
    ? 3
  )");
}

TEST_CASE("both dates of a rejected trip count towards day-first") {
  check_transcript(R"(
    $ for day in 13/1 14/1 15/1 1/13 1/14; do
    >   echo "1,$day/2020 8:00,$day/2020 8:09,7,a,b,c,10.1,50.1,10.2,50.3"; done > in
    $ mrclean bike in
    ! 6 fit only that way
    ! --time-input
    ? 3
  )");
}
