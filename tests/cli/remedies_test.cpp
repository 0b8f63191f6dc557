// Notes and messages that must name the right thing, and advice that must work when it is followed.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("a note on the dates of a joined column names its table") {
  check_transcript(R"x(
    $ rows id,sold 1,26/03/2020 > in.csv; rows id,opened 1,25/03/2020 > t.csv
    $ notes() { mrclean run in.csv --join t.csv:id -q -o /dev/null "$@" 2>&1 | cut -d: -f2,3; }
    > notes --agg 'min(opened),min(sold)'
    > notes --rename o=opened --set copy=o --sort copy
    > notes --group opened,sold --then --set 'x=time(opened)' | sort -u
     in.csv: column 'sold'
     t.csv: column 'opened'
     t.csv: column 'copy'
     in.csv: column 'sold'
     t.csv: column 'opened'
    $ rows id,opened 1,01/02/2020 > open.csv; mrclean run in.csv --lookup open.csv:id --sort opened -o out.csv
    ! note: open.csv: column 'opened': every date fits both ways
  )x");
}

TEST_CASE("a join's keys are names and not patterns") {
  check_transcript(R"(
    $ rows 'id,p*' 1,a > in.csv; rows 'id,p*,n' 1,a,5 > t.csv
    $ mrclean run in.csv --join 't.csv:*'
    ! '*' would be a pattern of columns, but a join's keys are named one by one, as in FILE:id
    ? 2
    $ mrclean run in.csv --join 't.csv:i*=id' --how full
    ! 'i*' would be a pattern
    ? 2
    $ mrclean run in.csv --join t.csv:id,
    ! write it as FILE:KEYS
    ? 2
    $ mrclean run in.csv --join 't.csv:id,p*'
    id,p*,n
    1,a,5
  )");
}

TEST_CASE("dates that fit both ways stop the run if other columns have each order") {
  check_transcript(R"x(
    $ rows eu,us,open 25/03/2020,03/25/2020,01/02/2020 > in.csv
    $ mrclean run in.csv --agg 'min(open)'
    ! column 'open': its dates fit both ways
    ! Write time(x, "%d/%m/%Y") if the day comes first, or else time(x, "%m/%d/%Y").
    ? 3
    $ mrclean run in.csv --agg 'min(eu),min(us),min(time(open, "%d/%m/%Y"))' --no-out-header
    2020-03-25 00:00:00,2020-03-25 00:00:00,2020-02-01 00:00:00
  )x");
}

TEST_CASE("a sort before a group is moved behind it only if its columns would be there") {
  check_transcript(R"x(
    $ rows shop,qty a,1 b,2 > in.csv
    $ mrclean run in.csv --sort qty:desc --group shop --agg 'total=sum(qty)'
    ! --sort COLUMN, with one of the groups' columns, such as total
    ? 2
    $ mrclean run in.csv --sort qty:desc --group shop --agg 'qty=sum(qty)'
    ! write --group shop --agg 'qty=sum(qty)' --sort qty:desc
    ? 2
  )x");
}

TEST_CASE("the advice for a date that is taken for a number gives a number") {
  check_transcript(R"x(
    $ rows k,day a,1970-01-05 b,1970-01-07 > in.csv; mrclean run in.csv --agg 'median(day)'
    ! time_between(time("1970-01-01"), x, "day")
    ? 3
    $ mrclean run in.csv --agg 'median(time_between(time("1970-01-01"), day, "day"))' --to lines
    5
  )x");
}

TEST_CASE("a column with both decimal marks is not told to lose its points") {
  check_transcript(R"x(
    $ rows 'k→v' 'a→3,5' 'b→1.25' 'c→4,25' > in.tsv; mrclean run in.tsv --agg 'sum(v)'
    ! write replace(x, ",", ".") if any points in it are decimal marks
    ? 3
    $ mrclean run in.tsv --agg 'sum(replace(v, ",", "."))' --to lines
    9
  )x");
}

TEST_CASE("under --decimal-point a list of numbers is no number, and does not stop the run") {
  check_transcript(R"x(
    $ rows a,b '"1,5",1' '"2,5",2' 3,4 > in.csv
    $ mrclean run in.csv --agg 'sum(try(num(a)))'
    ? 3
    $ mrclean run in.csv --decimal-point --agg 'sum(try(num(a)))' --to lines
    3
  )x");
}

TEST_CASE("the first pass of a repeated hour is an assumption, which --quiet shows") {
  check_transcript(R"x(
    $ rows d,n '2023-11-05 01:30,1' | mrclean run -q --set 'u=in_zone(d, "UTC", "America/New_York")' -o out.csv
    ! mrclean: 1 time lies in an hour that the clocks repeat
  )x");
}

TEST_CASE("the advice on a total warns that --skip-last cuts every input") {
  check_transcript(R"x(
    $ rows a,n x,1 y,2 Total,3 > t.csv; rows a,n q,1 > u.csv; mrclean run t.csv u.csv --agg 'sum(n)'
    ! if only some have such a row, give --keep-totals and drop it with --where.
    ? 3
    $ mrclean run t.csv u.csv --keep-totals --where 'a != "Total"' --agg 'sum(n)' --to lines
    4
  )x");
}

TEST_CASE("a late key passes a schema that allows more columns, unless it is one of its fields") {
  check_transcript(R"x(
    $ { seq -f '{"a":%g}' 300; rows '{"a":1,"b":2}'; } > in.jsonl
    $ rows '{"fields":[{"name":"a"}],"fieldsMatch":"subset"}' > more.json
    $ mrclean run in.jsonl --schema more.json | tail -n1
    {"a":1,"b":2}
    $ mrclean run in.jsonl --schema more.json -o out.csv
    ! would be lost
    ? 2
    $ rows '{"fields":[{"name":"a"},{"name":"b"}],"fieldsMatch":"partial"}' > some.json
    $ mrclean run in.jsonl --schema some.json -o out.jsonl
    ? 3
  )x");
}
