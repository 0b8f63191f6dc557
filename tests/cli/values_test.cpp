#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("plain columns sort as numbers, then times, then text") {
  check_transcript(R"(
    $ rows v 3/23/2013 pear NA 2013-02-01 '"11,047.5"' 98 '1 Jan 2014' | mrclean run --from csv --sort v --no-out-header
    98
    "11,047.5"
    2013-02-01
    3/23/2013
    1 Jan 2014
    pear
    NA
    $ rows d,n 31/1/2024,1 2/3/2024,2 | mrclean run --day-first --where 'd >= "2024-03-01"' --select n
    n
    2
    $ rows a,z 2024-01-09,1/13/2024 2024-02-01,1/14/2024 | mrclean run --where 'a < z' --agg 'max(a)'
    max_a
    2024-01-09 00:00:00
    $ rows pay 10k 8k | mrclean run --where 'extract(pay, "\d+") >= 9'
    pay
    10k
  )");
}

TEST_CASE("dates with dashes are read as those with slashes are") {
  check_transcript(R"(
    $ rows d,n 01-04-2025,1 17-03-2025,2 | mrclean run --sort d --select n --no-out-header
    2
    1
    ! day-first
    $ rows d,n 04-01-2025,1 03-17-2025,2 | mrclean run -q --sort d --select n --no-out-header
    2
    1
    $ rows d,n 17-03-2025,1 18-03-2025,2 03-19-2025,3 | mrclean run --sort d -o out.csv
    ! %d-%m-%Y
    ? 3
    $ rows code,n 20-00-00,1 11-12-13,2 09-01-28,3 | mrclean run -q --sort code --select n --no-out-header
    3
    2
    1
  )");
}

TEST_CASE("a column that reads better the other way stops the run") {
  check_transcript(R"(
    $ rows a,b 1/13/2024,13/1/2024 1/14/2024,14/3/2024 1/15/2024,4/15/2024 >d.csv
    $ mrclean run d.csv --set 'a=time(a)' --set 'b=time(b)' --max-rejects 100% -o out.csv
    ! column 'b': dates seem to be day-first
    ! --day-first
    ? 3
    $ mrclean run d.csv --where 'a != "2024-01-13"' --sort b -o out.csv
    ! column 'b'
    ? 3
    $ rows n 537 '"2,288"' 98 >n.csv; mrclean run n.csv --sort n -o out.csv
    ! --decimal-point
    ! --decimal-comma
    ? 3
    $ for mark in point comma; do mrclean run n.csv --decimal-$mark --agg 'sum(n)' --no-out-header; done
    2923
    637.288
    $ rows n 5kg 6kg | mrclean run --where 'n > 1' -o out.csv
    ! none of its 2 values could be read
    ? 3
    $ rows d,n 1/2/2024,1 3/4/2024,2 | mrclean run -q --sort d -o out.csv
    ! month-first was assumed
  )");
}

TEST_CASE("amounts settle the decimal mark where bare numbers do not") {
  check_transcript(R"(
    $ rows 'k;n' 'a;-1.250,00 €' 'b;1.300 €' 'c;12,50 €' | mrclean run -q --agg 'sum(amount(n))' --no-out-header
    62.5
    ! the decimal mark was taken to be the comma, as in '12,50 €'
    $ rows 'k;n' 'a;$1,250.00' 'b;$1,300' | mrclean run -q --agg 'sum(amount(n))' --no-out-header
    2550
    $ rows 'k;n' 'a;1.250 €' 'b;12 €' | mrclean run -q --agg 'sum(amount(n))' --no-out-header
    13.25
    ! the point in '1.250 €' was taken for a decimal mark
    $ rows 'k;n' '0,5 l;2.5' '0,7 l;1.200' | mrclean run -q --agg 'sum(amount(n))' --no-out-header
    3.7
    $ rows 'k;n' 'Rooms 1,2;1.200' 'Hall;1' | mrclean run -q --agg 'sum(amount(n))' --no-out-header
    2.2
  )");
}

TEST_CASE("each input has its own decimal mark") {
  check_transcript(R"(
    $ rows 'k;n' 'a;1,5' 'b;1.200' >de.csv; rows k,n c,1.200 d,0.25 >en.csv; rows 'k;n' 'e;2.000' >more.csv
    $ mrclean run -q de.csv en.csv more.csv --agg 'sum(n)' --no-out-header
    3202.95
    ! de.csv: the decimal mark was taken to be the comma
  )");
}

TEST_CASE("a zone's name that could mean several gives a clock and no instant") {
  check_transcript(R"(
    $ rows t '2024-03-14 10:00 CST' '2024-03-14 10:00 UTC' >t.csv; at='t=time(t, "%F %R %Z")'
    > lost run t.csv --set "$at" --then --set 's=format_time(t, "%s")'
    > mrclean run t.csv --set "$at" --set 't=in_zone(t, "UTC", "Asia/Shanghai")' --no-out-header
    1 header
    2 bad-time "t"
    2024-03-14 02:00:00+00:00
    2024-03-14 10:00:00+00:00
    $ mrclean run t.csv --set 't=in_zone(t, "../../etc/passwd")'
    ! time zone
    ? 2
  )");
}

TEST_CASE("rows without a key are not one row") {
  check_transcript(R"(
    $ rows name,mail Ann, Bo,NA Ann, Cy,c@x Di,c@x >in.csv; mrclean run in.csv --dedupe mail --select name,mail --no-out-header
    Ann,
    Bo,NA
    Cy,c@x
    ! 3 rows have no key
    $ rows mail,team ,nobody c@x,red >teams.csv; mrclean run in.csv --lookup teams.csv:mail --select team --no-out-header | xargs
       red red
  )");
}

TEST_CASE("white space and letter case are Unicode's") {
  check_transcript(R"(
    $ printf 'a,b\n\302\240\303\251\343\200\200,\342\200\213x\357\273\277\n' | mrclean run --trim --set 'a=upper(a)' --no-out-header
    É,x
    $ rows a 1 | mrclean run --set $'b="\xff"'
    ! not UTF-8
    ? 2
  )");
}

TEST_CASE("nested names read and write inside JSON") {
  check_transcript(R"(
    $ rows '{"u":{"mail":"a@x","age":1.50},"items":[{"name":"tea"}],"n":null}' >in.jsonl
    $ mrclean run in.jsonl --set 'u.mail="hidden"' --fill n=0
    {"u":{"mail":"hidden","age":1.50},"items":[{"name":"tea"}],"n":0}
    $ mrclean run in.jsonl --select 'u.*,items.0.name' --to csv
    u.mail,u.age,items.0.name
    a@x,1.50,tea
    $ mrclean run in.jsonl --select u.mial -o out.csv
    ! did you mean 'u.mail'?
    ? 2
    $ rows '{"k":"a","v":[1],"w":2}' >t.jsonl; rows k a | mrclean run --lookup t.jsonl:k --to jsonl
    {"k":"a","v":[1],"w":2}
  )");
}
