// The weather, lines, ncdc and phone tasks.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("weather joins the fields, and writes each line once in byte order") {
  check_transcript(R"(
    $ rows '{"wind":"N","temp":-1.50,"weather":"sleet, then sun","date":" 1.2","city":"Ås"}' \
    >   '{"city":"Bø","temp":null}' '{"city":"Bø"}' '{"other":1}' '{"city":" Bø "}' > in
    $ counted weather in
     Bø ,,,,
    Bø,,,,
    Ås, 1.2,"sleet, then sun",-1.50,N
    read 5, written 3, merged 1, rejected 1, bad-layout 1
    $ mrclean weather in --trim --fields date,city
    ,Bø
    1.2,Ås
  )");
}

TEST_CASE("a key that no object has is wrong usage, before it is too many rejects") {
  check_transcript(R"(
    $ rows '{"town":"Bø","day":1}' | mrclean weather -o out
    ! day, town
    ! --fields
    ? 2
    $ rows 'no object' | mrclean weather -o out
    ! bad-json
    ? 3
    $ ls
  )");
}

TEST_CASE("lines keeps order and bytes") {
  check_transcript(R"(
    $ printf 'z\n\n \t\n indented\n\ttab\n\xff\0"\nz \n' | counted lines | cat -v
    z
    →tab
    M-^?^@"
    z 
    read 7, written 4, dropped 3, blank 2, leading-space 1
  )");
}

TEST_CASE("lines writes before its input ends") {
  check_transcript(R"(
    $ { rows first; await grep first out; rows second; } | mrclean lines > out; cat out
    first
    second
  )");
}

TEST_CASE("ncdc reads both layouts in one input") {
  check_transcript(R"(
    $ { isd 19850101 -01231; short 19850102 -00805; short 19840101 +00009; isd 19840102 +99991
    >   short 19840103 +03002; short 19840104 +0x001; isd 19840105 +04001 | cut -c-104
    >   short 19840106 +04001 | cut -c-50; } > in; mrclean ncdc in; lost ncdc in
    1984→0
    1985→-80
    4 null "temperature"
    5 quality "quality"
    6 bad-number "temperature"
    7 bad-layout
    8 bad-layout
    $ mrclean ncdc in --quality 12
    1984→300
    1985→-123
  )");
}

TEST_CASE("ncdc takes other keys and figures") {
  check_transcript(R"(
    $ { isd 19850101 -00011; isd 19850102 +00031; isd 19850102 +00001; short 19850201 +00071; } > in
    $ mrclean ncdc in --by station,month --stat count,min,mean,max
    123456-78901→02→1→7→7→7
    654321-10987→01→3→-1→0.666666666667→3
    $ mrclean ncdc in --by year,day
    1985→01→7
    1985→02→3
  )");
}

TEST_CASE("phone settles each input's layout") {
  check_transcript(R"(
    $ rows '187→1870001→云南→大理→移动→671000→0872→532900' > eight
    $ rows '1870002→ 云南 →大理→联通→671000→0872→532900' > seven
    $ rows '130 1300003  云南大理联通 671000 0872 532900' > together
    $ counted phone eight seven together eight
    130→云南大理联通
    187→云南→大理→移动
    187→云南→大理→联通
    read 4, written 3, merged 1
    $ mrclean phone seven eight --first-carrier
    187→云南→大理→联通
  )");
}

TEST_CASE("phone counts the rows that do not fit") {
  check_transcript(R"(
    $ rows 1870001,a,b,c,1,2,3 1870002,a,b,c,1,2,3,more 187000,a,b,c,1,2,3 1870003,a,b,c,1,2 \
    >   1870004,a,b,4,1,2,3 1870005,a,b,c,d,2,3 18700060000,a,b,c,1,2,3 | lost phone
    3 bad-number "segment"
    4 field-count
    5 bad-layout "carrier"
    6 bad-layout
  )");
}

TEST_CASE("ncdc's mean has twelve places however small it is") {
  check_transcript(R"x(
    $ { repeat 29999 "$(short 19840229 +00001)"; short 19840229 +00011; } | mrclean ncdc --stat mean
    1984→0.000033333333
  )x");
}
