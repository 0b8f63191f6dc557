// Each column has its own order of dates and decimal mark. Where a run stops, the lines below it
// follow each remedy that its message offers.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("the first rows settle each column's order of dates") {
  check_transcript(R"x(
    $ rows sent,paid,due 6/30/2021,30/6/2021,1/2/2021 7/1/2021,2/7/2021,3/4/2021 >a.csv
    $ mrclean run a.csv -q --set 'sent=time(sent)' --set 'paid=time(paid)' --drop due --no-out-header
    2021-06-30 00:00:00,2021-06-30 00:00:00
    2021-07-01 00:00:00,2021-07-02 00:00:00
    ! column 'paid': its dates were taken to be day-first
    $ cut -d, -f2,3 a.csv | mrclean run --agg 'max(due)' --no-out-header
    2021-04-03 00:00:00
    $ mrclean run a.csv --to jsonl | mrclean run --agg 'max(paid)' --to lines
    2021-07-02 00:00:00
    $ rows '{"o":{"d":"30/6/2021"}}' '{"o":{"d":"2/7/2021"}}' | mrclean run --set 'm=format_time(o.d, "%b")' --select m --to lines
    Jun
    Jul
    $ mrclean run a.csv --where 'paid > "1/7/2021"'
    ! could have its day or its month first
    ? 2
    $ mrclean run a.csv --where 'paid > "2021-07-01"' --select paid --to lines
    2/7/2021
    $ mrclean run a.csv --set 'us=regex_replace(paid, "(\d+)/(\d+)", "$2/$1")' --agg 'max(time(us))' --to lines
    2021-07-02 00:00:00
  )x");
}

TEST_CASE("each input has its own order of dates") {
  check_transcript(R"x(
    $ rows d,n 30/6/2021,1 2/7/2021,2 >day.csv; rows d,n 6/29/2021,3 7/1/2021,4 >month.csv; rows d,n 3/7/2021,5 >open.csv
    $ mrclean run month.csv day.csv --sort d --select n --to lines | xargs
    3 1 4 2
    $ mrclean run month.csv day.csv --group d --to lines | xargs
    6/29/2021 30/6/2021 7/1/2021 2/7/2021
    $ mrclean run day.csv open.csv --sort d --select n --to lines | xargs
    1 2 5
    $ mrclean run open.csv day.csv --sort d -o out.csv
    ! would be read month-first
    ! --day-first
    ? 3
    $ mrclean run open.csv day.csv --day-first --sort d --select n --to lines | xargs
    1 2 5
  )x");
}

TEST_CASE("a column keeps its reading through each kind of step") {
  check_transcript(R"x(
    $ rows 'k;d;p' 'a;30/6/2021;0,5' 'b;2/7/2021;2.000' 'b;;' >a.csv; rows k a b >keys.csv
    $ show() { mrclean run "$@" --then --where 'k == "b"' --set 'e=d' --set 'q=p' --agg 'min(e),max(q)' --to csv --no-out-header; }; show a.csv; show a.csv --fill d=3/7/2021 --fill p=1.5; show a.csv --group k --agg 'd=first(d),p=last(p)'; show a.csv --group k,d,p; show a.csv --window 'd=fill_down(d),p=fill_down(p)'; show a.csv --sort p; show a.csv --dedupe k; head -3 a.csv >t.csv; show keys.csv --lookup t.csv:k
    2021-07-02 00:00:00,2000
    2021-07-02 00:00:00,2000
    2021-07-02 00:00:00,2000
    2021-07-02 00:00:00,2000
    2021-07-02 00:00:00,2000
    2021-07-02 00:00:00,2000
    2021-07-02 00:00:00,2000
    2021-07-02 00:00:00,2000
    $ mrclean run keys.csv --lookup t.csv:k --set 'd=trim(d)' --group d --to lines
    30/6/2021
    2/7/2021
  )x");
}

TEST_CASE("dates that turn out to be in the other order stop the run") {
  check_transcript(R"x(
    $ { rows d,n; repeat 120 '1/2/2021 9:00 PM,1'; rows '28/2/2021 9:00 PM,2'; } >late.csv
    $ mrclean run late.csv --agg 'min(try(time(d)))'
    ! give --day-first. For one column alone, write time(x, "%d/%m/%Y %I:%M %p").
    ? 3
    $ mrclean run late.csv --day-first --agg 'min(try(time(d)))' --to lines
    2021-02-01 21:00:00
    $ mrclean run late.csv --agg 'min(time(d, "%d/%m/%Y %I:%M %p"))' --to lines
    2021-02-01 21:00:00
    $ { rows eu,us; repeat 120 28/2/2021,1/2/2021; rows 28/2/2021,2/28/2021; } >mixed.csv
    $ mrclean run mixed.csv --agg 'min(us)'
    ! If the month comes first, write time(x, "%m/%d/%Y").
    ? 3
    $ mrclean run mixed.csv --agg 'min(time(us, "%m/%d/%Y"))' --to lines
    2021-01-02 00:00:00
    $ rows d 2.28.2021 2.27.2021 | mrclean run --from csv --agg 'min(time(d))'
    ! write time(x, "%m.%d.%Y").
    ? 3
    $ rows d 2.28.2021 2.27.2021 | mrclean run --from csv --agg 'min(time(d, "%m.%d.%Y"))' --to lines
    2021-02-27 00:00:00
  )x");
}

TEST_CASE("a year of two digits is read only where it is in no doubt") {
  check_transcript(R"x(
    $ rows d,n 1/13/39,1 12/31/69,2 2-feb-00,3 | mrclean run --sort d --set 'd=format_time(d, "%Y")' --select d --to lines | xargs
    1969 2000 2039
    $ rows d,n 1/13/40,1 1/13/68,2 1/13/29,3 >old.csv; mrclean run old.csv --sort d --max-rejects 100% -o out.csv
    ! 2 years of two digits
    ! --first-year 1930
    ? 3
    $ for year in 1930 1970; do mrclean run old.csv --first-year $year --set 'd=format_time(time(d, "%D"), "%Y")' --select d --to lines | xargs; done
    1940 1968 2029
    2040 2068 2029
    $ mrclean run old.csv --set 'd=try(time(d, "%D"))' -o out.csv
    ! --first-year
    ? 3
    $ mrclean run old.csv --where 'd < "1/13/50"'
    ! could be of either century
    ? 2
    $ rows d,n 21/03/25,1 21/04/02,2 >short.csv; mrclean run short.csv --sort d -o out.csv
    ! give --day-first
    ! If the year comes first, write time(x, "%y/%m/%d").
    ? 3
    $ mrclean run short.csv --day-first --agg 'max(d)' --to lines; mrclean run short.csv --agg 'max(time(d, "%y/%m/%d"))' --to lines
    2025-03-21 00:00:00
    2021-04-02 00:00:00
    $ rows d,n 30/6/2021,1 02/07/21,2 >some.csv; mrclean run some.csv --sort d -o out.csv
    ! could be in any order
    ! give --day-first
    ! time(x, "%d/%m/%Y", "%m/%d/%y")
    ? 3
    $ mrclean run some.csv --day-first --agg 'max(d)' --to lines; mrclean run some.csv --agg 'min(time(d, "%d/%m/%Y", "%m/%d/%y"))' --to lines
    2021-07-02 00:00:00
    2021-02-07 00:00:00
  )x");
}

TEST_CASE("bike reads years of two digits") {
  check_transcript(R"x(
    $ trip start='3/14/21  9:05' end='14-Mar-21 9:30' | mrclean bike | cut -f1,2 | tr '\t' ,
    2021-03-14 09:05,2021-03-14 09:30
    $ trip start='7/1/17 9:05' end='7/1/17 9:30' >any.tsv; mrclean bike any.tsv -o out
    ! no date shows their order
    ! --time-input '%m/%d/%y %H:%M'
    ? 3
    $ for order in %m/%d/%y %d/%m/%y; do mrclean bike any.tsv --time-input "$order %H:%M" | cut -f1; done
    2017-07-01 09:05
    2017-01-07 09:05
    $ trip start='3/14/55 9:05' >old.tsv; mrclean bike old.tsv -o out
    ! --first-year
    ? 3
    $ mrclean bike old.tsv --time-input '%D %R' -o out
    ! --first-year
    ? 3
    $ mrclean bike old.tsv --first-year 1930 | cut -f1
    1955-03-14 09:05
    $ trip start='14/3/21 9:05' end='14/3/21 9:30' >day.tsv; mrclean bike day.tsv -o out
    ! --time-input '%d/%m/%y %H:%M'
    ? 3
    $ mrclean bike day.tsv --time-input '%d/%m/%y %H:%M' | cut -f1
    2021-03-14 09:05
  )x");
}

TEST_CASE("the first rows settle each column's decimal mark") {
  check_transcript(R"x(
    $ rows 'a|b|c' '0,5|0.5|1,2,3' '1.000|1.000|4,5' | mrclean run --agg 'sum(a),sum(b)' --to csv --no-out-header
    1000.5,1.5
    $ rows 'a|c' 'x|1,2,3' 'y|4,5' | mrclean run --agg 'sum(c)'
    ! --decimal-comma
    ? 3
    $ rows '{"a":"0,5","b":0.5}' '{"a":"1.000","b":1.000}' | mrclean run --agg 'sum(a),sum(b)' --to csv --no-out-header
    1000.5,1.5
    $ rows 'a;b' '0,5;2,288' | mrclean run --agg 'sum(b)' --to lines
    2.288
    $ rows 'a|b' '0,5|2,288' | mrclean run --agg 'sum(b)'
    ! the comma in 1 numbers
    ? 3
    $ rows 'n;p' 'a;0,5' >comma.csv; rows 'n;p' 'b;0.25' >point.csv; mrclean run point.csv comma.csv --group p --to lines
    0.25
    0,5
  )x");
}

TEST_CASE("a comma that other columns show does not make 59.913 whole") {
  check_transcript(R"x(
    $ rows 'fee;north' '1.000,5;59.913' '0,5;60.391' >a.csv; mrclean run a.csv --agg 'max(north)'
    ! the point in 2 numbers
    ! --decimal-point
    ! --decimal-comma
    ! replace(replace(x, ",", ""), ".", ".")
    ? 3
    $ for mark in point comma; do mrclean run a.csv --decimal-$mark --agg 'max(north)' --to lines; done
    60.391
    60391
    $ mrclean run a.csv --agg 'sum(fee),max(num(replace(replace(north, ",", ""), ".", ".")))' --to csv --no-out-header
    1001,60.391
    $ mrclean run a.csv --decimal-point --agg 'sum(fee),max(north)'
    ! replace(replace(x, ".", ""), ",", ".")
    ? 3
    $ mrclean run a.csv --decimal-point --agg 'sum(replace(replace(fee, ".", ""), ",", ".")),max(north)' --to csv --no-out-header
    1001,60.391
    $ tr ';' '\t' <a.csv | mrclean run --agg 'max(north)'
    ! the point in 2 numbers
    ? 3
    $ rows 'n,p' 'a,"0,5"' 'b,"0,25"' | mrclean run --set 'p=try(num(p))' -o out.csv
    ! --decimal-comma
    ? 3
  )x");
}

TEST_CASE("a point that the job has written is a decimal point") {
  check_transcript(R"x(
    $ rows 'p;whole;part' '0,5;1;250' ';2;500' >a.csv
    $ mrclean run a.csv --agg 'sum(concat(whole, ".", part))' --to lines
    3.75
    $ mrclean run a.csv --decimal-comma --set 'x=replace(concat(whole, "_", part), "_", ".")' --fill p=1.500 --agg 'sum(x),sum(p)' --to csv --no-out-header
    3.75,2
  )x");
}

TEST_CASE("NA among codes of two letters is not taken for null unasked") {
  check_transcript(R"x(
    $ rows code,n ZA,1 NA,2 ,3 BW,4 >a.csv; rows n 2 >keys.csv
    $ for step in '--require code' '--fill code=ZZ' '--window c=fill_down(code)' '--set c=coalesce(code,n)' '--where is_null(code)' '--agg count(code)' '--set c=code --sort n --require c'; do mrclean run a.csv $step -o out.csv 2>&1 | grep -c Namibia || true; done | xargs
    1 1 1 1 1 1 1
    $ mrclean run keys.csv --lookup a.csv:n --fill code=ZZ -o out.csv
    ! Give --null '' if it is, or --null NA if it means no value.
    ? 3
    $ for word in '' NA; do mrclean run a.csv --null "$word" --fill code=ZZ --select code --to lines | xargs; done
    ZA NA ZZ BW
    ZA ZZ ZZ BW
    $ mrclean run a.csv --where 'n != 2' --require code --select code --to lines | xargs
    ZA BW
    $ mrclean run a.csv --to jsonl | mrclean run --require code -o out.csv
    ! Namibia
    ? 3
    $ rows code,n ZA,1 NA,2 USA,3 | mrclean run --require code --select n --to lines | xargs
    1 3
  )x");
}

TEST_CASE("a number that is needed as a time is answered with its function") {
  check_transcript(R"x(
    $ rows d,n 44197,1 44198.5,2 >a.csv; mrclean run a.csv --where 'd > "2021-01-01"' -o out.csv
    ! read it with excel_time(x)
    ? 3
    $ mrclean run a.csv --where 'excel_time(d) > "2021-01-01"' --select n --to lines
    2
    $ rows d,n 1609459200,1 1609459260,2 >b.csv; mrclean run b.csv --agg 'max(time(d))'
    ! time(x, "%s")
    ? 3
    $ mrclean run b.csv --agg 'max(time(d, "%s"))' --to lines
    2021-01-01 00:01:00
  )x");
}

TEST_CASE("a zone's name chooses between the passes of a repeated hour") {
  check_transcript(R"x(
    $ rows t '2021-10-31 02:30 CET' '2021-10-31 02:30 cest' '2021-10-31 02:30 MEZ' '2021-10-31 04:30 MEZ' >a.csv
    $ mrclean run a.csv --set 't=time(t, "%F %R %Z")' --set 't=format_time(in_zone(t, "UTC", "Europe/Berlin"), "%R")' --to lines
    01:30
    00:30
    00:30
    03:30
    ! 1 time lies in an hour that the clocks repeat
  )x");
}

TEST_CASE("a zone's file that could be misread is refused") {
  check_transcript(R"x(
    $ rows 'R U 1996 ma - Mar lastSu 1u 1 S' 'R U 1996 ma - O lastSu 1u 0 -' 'Z Port 1 - CET 1996 Mar 31 1u' '0 U WE%sT' 'Z Flat 9 - JST' >zones; rows t '2021-01-01 12:00' >a.csv
    $ for format in slim fat; do PATH=$PATH:/usr/sbin zic -b $format -d $format zones; done
    $ TZDIR=$PWD/slim mrclean run a.csv --set 't=in_zone(t, "Port")'
    ! zic -b fat
    ? 2
    $ TZDIR=$PWD/fat mrclean run a.csv --set 't=in_zone(t, "Port")' --to lines
    2021-01-01 12:00:00+00:00
    $ TZDIR=$PWD/slim mrclean run a.csv --set 't=in_zone(t, "Flat")' --to lines
    2021-01-01 21:00:00+09:00
    $ TZDIR=$PWD/fat mrclean run a.csv --set 't=in_zone(t, "US/Eastern")'
    ! tzdata-legacy
    ? 2
  )x");
}

TEST_CASE("a group orders its keys by each input's own decimal mark") {
  check_transcript(R"(
    $ rows 'k|t' '2|a' '10.5|b' >1.txt; rows 'k|t' '1,5|c' '3,25|d' >2.txt; rows k,t 2,a 10.5,b >3.csv
    $ mrclean run 1.txt 2.txt --group k --to tsv | xargs
    k 1,5 2 3,25 10.5
    $ mrclean run 3.csv 2.txt --group k --to tsv | xargs
    k 1,5 2 3,25 10.5
  )");
}
