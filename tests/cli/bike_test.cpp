// The bike task.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("bike rewrites times and takes exact differences") {
  check_transcript(R"(
    $ trip | mrclean bike
    2021-03-14 09:05→2021-03-14 09:30→42→Quay→Mill→Oslo→-0.25→0.015
    $ { trip start_lon=0.1 end_lon=0.3 start_lat=59.910 end_lat=59.91
    >   trip start_lon=1e1 end_lon=+010.0000000000000000000000000001 end_lat=5991.1E-2
    > } | mrclean bike | cut -f7,8
    0.2→0
    0.0000000000000000000000000001→0.001
    $ { trip start_lon=-179.9999999999999 end_lon=-0 start_lat=0.0000000000001 end_lat=90
    >   trip start_lon=100 end_lon=0.00000000000001 start_lat=-0.5 end_lat=0.25
    > } | mrclean bike | cut -f7,8
    179.9999999999999→89.9999999999999
    -99.99999999999999→0.75
    $ { trip; trip start_lon=-180 end_lat=90; trip end_lon=180.01; trip start_lat=-90.5
    >   trip end_lat=north; } | lost bike
    3 out-of-range "end_lon"
    4 out-of-range "start_lat"
    5 bad-number "end_lat"
  )");
}

TEST_CASE("bike drops a row with a null, after trimming") {
  check_transcript(R"(
    $ { trip trip=; trip from=' n/a '; trip city=Null; trip end_lat=na; trip to=-; } > in
    > lost bike in
    1 null "trip"
    2 null "from"
    3 null "city"
    4 null "end_lat"
    $ trip from=NA to=' Mill ' | mrclean bike --null - --null none | cut -f4,5
    NA→Mill
    $ { trip from=-; trip to=NONE; trip bike=; } | counted bike --null - --null none
    read 3, dropped 3, null 3
  )");
}

TEST_CASE("bike reads the built-in spellings of a time, strictly") {
  check_transcript(R"(
    $ for t in '2020-2-29 7:5' 2020/02/29T07:05:59.9 '2020.2.29 7:05 PM' '2020年2月29日 12:05 AM'; do
    >   trip start="$t"; done | TZ=Asia/Tokyo mrclean bike | cut -f1
    2020-02-29 07:05
    2020-02-29 07:05
    2020-02-29 19:05
    2020-02-29 00:05
    $ for t in '2/29/2021 1:00' '3/14/021 9:05' '3/14/2021 24:00' 3/14/2021 '14 Mar 21 9:05'; do
    >   trip end="$t"; done | counted bike
    read 5, rejected 5, bad-time 5
    ! --time-input
    ? 3
    $ trip start='Sun, 14 Mar 2021 09:05:00 +0800' end=2021-03-14T09:30Z | mrclean bike | cut -f1,2
    2021-03-14 09:05→2021-03-14 09:30
    $ trip start='14 Mar 21 9h05' end='1 Apr 21 0h00' | mrclean bike --time-input '%d %b %y %Hh%M' |
    >   cut -f1,2
    2021-03-14 09:05→2021-04-01 00:00
    $ for f in zh '%-d.%-m.%y'; do trip | mrclean bike --time-format "$f" | cut -f1; done
    2021年3月14日 09:05
    14.3.21
  )");
}

TEST_CASE("bike does not swap days and months in silence") {
  check_transcript(R"(
    $ trip start='3/4/2021 9:05' end='3/4/2021 9:30' > either; mrclean bike either | cut -f1
    2021-03-04 09:05
    ! month-first was assumed
    $ { cat either; trip start='25/4/2021 9:05' end='25/4/2021 9:30'; } > days
    $ { trip; trip; trip; } | mrclean bike - days --max-rejects 100% -o out
    ! days:2
    ! --time-input
    ? 3
    $ { cat days; trip; } | counted bike -o /dev/null; ls
    read 3, written 2, rejected 1, bad-time 1
    days
    either
  )");
}

TEST_CASE("bike orders by city, then id, then input order, and writes a file for each city") {
  check_transcript(R"(
    $ { for id in W2 10 a-1_ 010 9 123456789012345678901 1.5; do trip bike=$id; done
    >   trip city=北京 bike=1; trip city=Bergen bike=99; } > in; mrclean bike in | cut -f3,6
    99→Bergen
    9→Oslo
    10→Oslo
    010→Oslo
    123456789012345678901→Oslo
    W2→Oslo
    a-1_→Oslo
    1→北京
    ! 1 bad-number
    $ mrclean bike in -o out && ls -A out && mrclean bike in | cmp - <(cat out/*)
    .mrclean
    Bergen.txt
    Oslo.txt
    北京.txt
  )");
}

TEST_CASE("the first rows vote on the order of the coordinates") {
  check_transcript(R"(
    $ trip start_lat=10.5 end_lon=59.91 > other; trip > usual
    $ cat other usual other | mrclean bike | cut -f7,8
    -0.25→0.015
    49.16→49.425
    -0.25→0.015
    ! start_lon end_lon start_lat end_lat
    $ cat other usual | mrclean bike | cut -f7
    49.16
    -0.25
    $ mrclean bike other usual | cut -f7
    -0.25
    -0.25
    $ mrclean bike other \
    >   --columns _,start,end,bike,from,to,city,start_lon,start_lat,end_lon,end_lat | cut -f7
    49.16
  )");
}

TEST_CASE("bike finds columns by the names that operators use") {
  check_transcript(R"(
    $ rows 'Stop Time,BIKE-ID,Start Station ID,Start Station Name,End Station ID,started_at,fee' \
    >   '2021-03-14 09:30,7,31,"Quay, east",32,2021-03-14 09:05,' > left
    $ rows end_lat,end_lng,start_lat,start_lng 60,11,59.5,10 | paste -d, left - > in.csv
    $ mrclean bike in.csv --city Oslo
    2021-03-14 09:05→2021-03-14 09:30→7→Quay, east→32→Oslo→1→0.5
    $ mrclean bike in.csv
    ! --city
    ! 'BIKE-ID'
    ? 2
    $ { rows '订单号→开始时间→结束时间→车辆编号→起点→终点→所在城市→起点经度→起点纬度→终点经度→终点纬度'
    >   trip; } | counted bike -o out; ls out
    read 2, written 1, dropped 1, header 1
    Oslo.txt
  )");
}

TEST_CASE(
    "bike passes over titles, repeated headers and bare separators, but counts a dirty first row") {
  check_transcript(R"(
    $ rows 'trip→start→end→bike→from→to→city→start_lon→start_lat→end_lon→end_lat' > header
    $ { rows 'March trips' ''; cat header; trip; rows '→→→'; cat header; trip | sed 's/$/→→/'
    >   trip | sed 's/$/→more/'; } | lost bike
    1 title
    2 blank
    3 header
    5 blank
    6 header
    8 field-count
    $ { rows 'March trips'; trip; trip; } | lost bike
    1 field-count
  )");
}

TEST_CASE("bike reads a spreadsheet's semicolons and decimal commas") {
  check_transcript(R"(
    $ trip | tr '\t.' ';,' > in; mrclean bike in --decimal-comma | cut -f7,8
    -0.25→0.015
    $ mrclean bike in
    ! --decimal-comma
    ? 3
  )");
}

TEST_CASE("in a task's tab-separated input a quote stays on its line") {
  check_transcript(R"(
    $ { trip from='"Quay'; trip to='Mill"'; trip from='"a→b"'; } | mrclean bike | cut -f4- |
    >   cut -c-14
    """Quay"→Mill→
    Quay→Mill"→Osl
    "a→b"→Mill→Osl
  )");
}
