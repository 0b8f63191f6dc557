// The Hadoop programs' outputs, and the recipes that are shipped.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("weather, lines, ncdc and phone write the Hadoop programs' bytes") {
  check_transcript(R"(
    $ for task in weather lines ncdc phone; do
    >   mrclean $task "$DATA/hadoop/$task.in.gz" | cmp - <(zcat "$DATA/hadoop/$task.out.gz") &&
    >     echo $task
    > done
    weather
    lines
    ncdc
    phone
  )");
}

TEST_CASE("bike writes the Hadoop program's rows, but for that program's rounding errors") {
  check_transcript(R"(
    $ mrclean bike "$DATA/hadoop/bike.in.gz" > ours; zcat "$DATA/hadoop/bike.out.gz" > theirs
    ! start_lon end_lon start_lat end_lat
    $ for f in ours theirs; do
    >   awk -F'→' '{ $7 = sprintf("%.9f", $7); $8 = sprintf("%.9f", $8); print }' $f | sort > $f.9
    > done; cmp ours.9 theirs.9 && wc -l < ours
    2124
    $ cmp <(cut -f3,6 ours) <(cut -f3,6 theirs)
  )");
}

TEST_CASE("the tasks' recipes give the tasks' bytes") {
  check_transcript(R"(
    $ zcat "$DATA/hadoop/bike.in.gz" | awk -F'→' -v OFS='→' '{ t = $9; $9 = $10; $10 = t } 1' > bike
    $ zcat "$DATA/hadoop/phone.in.gz" | sed -E 's/^(...)/\1→\1/' > phone
    $ for task in weather lines; do zcat "$DATA/hadoop/$task.in.gz" > $task; done
    $ rows '{"city":"a,b","date":"\"","weather":"x\ny","temp":null,"wind":1}' >> weather
    $ zcat "$DATA/hadoop/ncdc.in.gz" > ncdc-short
    $ { isd 19840229 -01231; isd 19840301 -00801; isd 19850101 +99999; isd 19850102 +00103
    >   isd 19860101 +00005; } > ncdc
    $ for name in bike weather lines ncdc ncdc-short phone; do
    >   mrclean ${name%-short} $name > task && test -s task &&
    >     mrclean run -f "$SOURCE/cmd/run/recipes/$name.recipe" $name | cmp - task && echo $name
    > done
    bike
    weather
    lines
    ncdc
    ncdc-short
    phone
  )");
}

TEST_CASE("the access-log recipe reads the common and the combined format") {
  check_transcript(R"(
    $ rows '192.0.2.7 - - [02/Mar/2021:23:59:01 +0100] "GET /a?b=1 HTTP/1.1" 200 512 "-" "curl/8"' \
    >   '192.0.2.8 - ann [03/Mar/2021:00:00:02 +0100] "HEAD / HTTP/1.0" 304 -' \
    >   '192.0.2.9 - - [03/Mar/2021:00:00:03 +0100] "\x16\x03" 400 0 "-" "-"' 'restarted' > log
    $ counted run -f access-log log --select ip,user,time,method,url,status,bytes,agent --to csv
    ip,user,time,method,url,status,bytes,agent
    192.0.2.7,-,2021-03-02 23:59:01,GET,/a?b=1,200,512,curl/8
    192.0.2.8,ann,2021-03-03 00:00:02,HEAD,/,304,0,
    192.0.2.9,-,2021-03-03 00:00:03,,,400,0,-
    read 4, written 3, rejected 1, no-match 1
  )");
}

TEST_CASE("the isd-lite and isd-csv recipes read NOAA's other forms") {
  check_transcript(R"(
    $ rows '2019 12 31 23   -15 -9999 10132   270    41     8 -9999 -9999' \
    >   '2020 01 01 00 -9999   -20 10130   270    40     8 -9999 -9999' | counted run -f isd-lite
    time→temp→dew_point→pressure→wind_speed
    2019-12-31 23:00:00→-1.5→→1013.2→4.1
    read 2, written 1, dropped 1, null 1
    $ { rows '"STATION","DATE","NAME","TMP"'
    >   printf '"0149","2020-01-01T06:00:00","BLINDERN, NO","%s"\n' -0032,1 +9999,9 +0400,3
    > } | counted run -f isd-csv
    station,name,time,temp
    0149,"BLINDERN, NO",2020-01-01 06:00:00,-3.2
    read 4, written 1, dropped 3, header 1, filter 2
  )");
}

TEST_CASE("a recipe has comments, needs no quoting, and comes before the command line") {
  check_transcript(R"(
    $ rows '# the big ones' '' 'from csv' 'where n > 1 and s != "#"' 'set n=n * 10' 'sort n' > job
    $ rows s,n a,1 '#,5' b,3 c,2 | mrclean run --where 'n > 10' --sort n:desc -f job
    s,n
    b,30
    c,20
    $ rows 'from csv' 'were n > 1' > job; mrclean run -f job
    ! job:2
    ! where
    ? 2
    $ rows '' 'where nn > 1' > job; rows n 1 | mrclean run -f job
    ! job:2
    ! ^
    ? 2
    $ mrclean run -f acess-log
    ! access-log, bike
    ? 1
  )");
}
