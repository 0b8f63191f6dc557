#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("aggregates that need all of a group's values") {
  check_transcript(R"x(
    $ rows team,score,tag 10,4,x 9,1.0,NA 10,1,y 10,, 10,9,y 9,1,z 09,NA, 10,2,x >in.csv
    $ mrclean run in.csv --group team \
    >   --agg 'median(score),quantile(score, 0.9),count_distinct(score),mode(tag),join(tag, "+"),stddev(score)'
    team,median_score,quantile_score,count_distinct_score,mode_tag,join_tag,stddev_score
    9,1,1,2,z,NA+z,0
    09,,,0,,,
    10,3,7.5,4,x,x+y+y+x,3.55902608401
    ! read 9 = written 3 + merged 5
    $ mrclean run in.csv --sort score:desc --agg 'mode(tag),join(score, "")' --no-out-header
    y,9421.011NA
    $ mrclean run in.csv --where 'team == 1' --agg 'count(),median(score),count_distinct(tag),max(score)' --to jsonl
    {"count":0,"median_score":null,"count_distinct_tag":0,"max_score":null}
    $ mrclean run in.csv --window 'n=count_distinct(tag),after=next(tag),i=row_number()' --over team --drop score | xargs
    team,tag,n,after,i 10,x,2,y,1 9,NA,1,z,1 10,y,2,,2 10,,2,y,3 10,y,2,x,4 9,z,1,,2 09,,0,,1 10,x,2,,5
    $ lost run in.csv --agg 'median(tag)' | sed -n 2p
    2 bad-number "tag"
  )x");
}

TEST_CASE("a mistake in an aggregate is shown, and a list past the limit is refused") {
  check_transcript(R"x(
    $ rows n 1 >in.csv; mrclean run in.csv --agg 'quantile(n, 95)'
    ! from 0 to 1
    !             ^
    ? 2
    $ mrclean run in.csv --agg 'join(n)'
    ! join(x, "separator")
    ? 2
    $ mrclean run in.csv --agg 'next(n)'
    ! write --window
    ? 2
    $ { echo t; repeat 170 "$(printf %0100000d 1)"; } >long.csv; mrclean run long.csv --header --agg 'join(t, "")'
    ! longer than 16 MiB
    ? 1
    $ mrclean run long.csv --header --top 100 --agg 't=join(t, "")' --set 't=len(t)' --no-out-header
    10000000
  )x");
}

TEST_CASE("one group that is larger than the memory has exact figures") {
  check_transcript(R"x(
    $ { echo n; seq 400000; echo 77; } >in.csv
    $ mrclean run in.csv --memory 8M -j3 --agg 'median(n),count_distinct(n),mode(n)' --no-out-header
    200000,400000,77
    $ mrclean run in.csv --memory 8M -j3 --window 'after=next(n),m=median(n)' --where 'coalesce(after, 0) != n + 1' | xargs
    n,after,m 400000,77,200000 77,,200000
  )x");
}

TEST_CASE("a pivot makes a column of each value") {
  check_transcript(R"x(
    $ rows city,day,n Rome,12/30/2023,1 Bern,1/14/2024,2 Rome,NA,4 Rome,12/30/2023,8 Bern,,16 >in.csv
    $ counted run in.csv --group city --pivot day --agg 'sum(n)'
    city,12/30/2023,1/14/2024,null
    Bern,,2,16
    Rome,9,,4
    read 6, written 2, merged 3, dropped 1, header 1
    $ mrclean run in.csv --pivot 'city=Rome,Oslo' --agg 'k=count(),mid=median(n)' --to jsonl
    {"Rome_k":3,"Rome_mid":4,"Oslo_k":null,"Oslo_mid":null}
    $ cat in.csv | mrclean run --group day --pivot city --agg 'max(n)' --where 'Rome > 4' --sort Rome --rejects list | xargs
    day,Bern,Rome 12/30/2023,,8
    $ jq -c 'select(.row.day == "NA").row' list
    {"day":"NA","Bern":null,"Rome":4}
    $ rows k,v a,k | mrclean run --header --group k --pivot v --agg 'count()' | xargs
    k,k_2 a,1
    $ mrclean run in.csv --group day --pivot city --agg 'max(n)' --select Paris -o out.csv; ls
    ! unknown column 'Paris'
    in.csv
    list
    $ mrclean run in.csv --group day --pivot city --agg 'max(n)' --drop Bern --explain | tail -3
    1. --group day --pivot city --agg 'max(n)'
       columns: day, and those that the rows give
    2. --drop Bern
    $ rows land,n NO,1 NA,2 PE,3 >lands.csv; mrclean run lands.csv --pivot land --agg 'sum(n)'
    ! --null
    ? 3
    $ mrclean run lands.csv --pivot land --agg 'sum(n)' --null '' | xargs
    NA,NO,PE 2,1,3
    $ mrclean run in.csv --group day --pivot city
    ! it needs --agg
    ? 2
    $ { echo k,v; seq -f a,%g 10001; } >many.csv; mrclean run many.csv --group k --pivot v --agg 'count()'
    ! over 10000 values
    ? 1
    $ mrclean run many.csv --group k --pivot v=7,8 --agg 'count()' | xargs
    k,7,8 a,1,1
  )x");
}

TEST_CASE("a pivot gives the same cells whether its values are listed or found") {
  check_transcript(R"x(
    $ rows shop,item,n a,x,1.50 a,x,2 a,,4 b,y, b,x,-3 c,y,7 a,y,bad >in.csv
    $ for pivot in item item=x,y,null; do for agg in 's=sum(n),m=mean(n)' 'l=min(n),h=max(n)'; do
    >   mrclean run in.csv --group shop --pivot $pivot --agg "$agg" --max-rejects 1 -q 2>/dev/null |
    >   mrclean run --select 'shop,x_*,y_*,null_*' -q; done >"$pivot"; done; cmp item item=x,y,null; head -4 item
    shop,x_s,x_m,y_s,y_m,null_s,null_m
    a,3.5,1.75,,,4,4
    b,-3,-3,,,,
    c,,,7,7,,
    $ mrclean run in.csv --top 6 --group shop --pivot item=y --agg 'sum(n)' -q | xargs
    shop,y a, b, c,7
  )x");
}
