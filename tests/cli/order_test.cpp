#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("each step works on what the one before it has left") {
  check_transcript(R"(
    $ rows user,seq,state ann,1,on bo,2,on ann,3,off cy,4,on bo,5,on >in.csv
    $ mrclean run in.csv --keep last --dedupe user --where 'state == "on"' --select seq | xargs
    seq 4 5
    $ mrclean run in.csv --where 'state == "on"' --keep last --dedupe user --select seq | xargs
    seq 1 4 5
    $ mrclean run in.csv --sort seq:desc --top 2 --agg 'sum(seq)' --no-out-header
    9
    $ mrclean run in.csv --sort seq:desc --group user --agg 'first(state),last(seq)' | xargs
    user,first_state,last_seq ann,off,1 bo,on,2 cy,on,4
    $ mrclean run in.csv --sort seq:desc --window 'first(seq),row_number()' --over user --drop state | xargs
    user,seq,first_seq,row_number bo,5,5,1 cy,4,4,1 ann,3,3,1 bo,2,5,2 ann,1,3,2
    $ rows 'dedupe *' >job; mrclean run in.csv --select state -f job | wc -l
    6
    $ mrclean run in.csv --select user --sort seq
    ! there is no column 'seq' after --select user
    ? 2
    $ rows 'group user' >job; mrclean run in.csv -f job --agg 'sum(seq)'
    ! there is no column 'seq' after --group user at job:1
    ? 2
  )");
}

TEST_CASE("an option finds its step") {
  check_transcript(R"x(
    $ rows a,b,n x,p,1 x,q,2 y,q,4 >in.csv
    $ mrclean run in.csv --window 's=sum(n)' --over a --window 't=sum(n)' --over b --select s,t | xargs
    s,t 3,1 3,6 4,6
    $ mrclean run in.csv --over a --window 's=sum(n)' --over b --window 't=sum(n)' --select s,t | xargs
    s,t 3,1 3,6 4,6
    $ mrclean run in.csv --window 's=sum(n)' --to csv --window 't=count()' --over b --select s,t | xargs
    s,t 1,1 6,2 6,2
    $ mrclean run in.csv --agg 's=sum(n)' --group a,b --agg 'k=count()' --group a --agg 'k=sum(k)' | xargs
    a,k x,2 y,1
    $ mrclean run in.csv --dedupe a --keep last --dedupe b --select n | xargs
    n 2
    $ mrclean run in.csv --agg "Men's Total (kg)=sum(n), 50%=count()"
    Men's Total (kg),50%
    7,3
    $ mrclean run in.csv --window 's=sum(n)' --window 't=sum(s)'
    ! 's' is a result of this same step
    ? 2
    $ mrclean run in.csv --window 's=sum(n)' --then --window 't=sum(s)' --select t | xargs
    t 21 21 21
    $ mrclean run in.csv --top 1 --per a --per b
    ! --per: it is given twice for one --top
    ? 2
    $ mrclean run in.csv --dedupe a --then --keep last
    ! --keep: it needs --dedupe KEYS beside it
    ? 2
  )x");
}

TEST_CASE("what could mean two jobs is refused, and each way that the message shows runs") {
  check_transcript(R"x(
    $ rows k,n a,1 a,9 b,5 c,2 >in.csv
    $ cat >ways <<'END'
    > mrclean run in.csv "$@" 2>message; echo "status $?"
    > sed -n 's/^To .*, write //p' message | while read -r way; do
    >   eval "mrclean run in.csv --no-out-header $way" | xargs
    > done
    > END
    $ bash ways --top 2 --sort n:desc
    status 2
    a,9 b,5
    a,9 a,1
    $ bash ways --sort n:desc --group k --agg 'n=min(n)'
    status 2
    b,5 c,2 a,1
    a,1 b,5 c,2
    $ bash ways --group k --where 'k != "b"' --agg 'n=count()'
    status 2
    a,2 c,1
    a,2 c,1
    2
    $ bash ways --per k --where 'n > 1' --top 1
    status 2
    b,5 c,2
    a,9 b,5 c,2
    $ mrclean run in.csv --sort k --group k --no-out-header | xargs
    a b c
  )x");
}

TEST_CASE("discards are listed in input order, and those after a gathering follow") {
  check_transcript(R"(
    $ rows n 4 1 9 2 8 3 >in.csv
    $ lost run in.csv --where 'n != 8' --sort n:desc --check 'n > 3' --top 5 --where 'n < 9' | xargs
    1 header 6 filter 3 check n 5 check n 7 check n 4 filter
    $ lost run in.csv --where 'n != 8' --then --where 'n != 1' | xargs
    1 header 3 filter 6 filter
    $ mrclean run in.csv --sort n:desc --dedupe n --where 'n > 3' -o /dev/null
    ! dropped  3 filter        first at in.csv:3
    $ { echo n; seq 300000; } >big.csv
    $ mrclean run big.csv --sort n:desc --where 'n == 0' --rejects list --memory 8M -o /dev/null
    $ cut -d, -f2 list | cut -d: -f2 | cmp - <(seq 300001)
  )");
}

TEST_CASE("a column of dates stays one through copies, fills, groups and windows") {
  check_transcript(R"(
    $ rows k,d a,12/30/2019 a, b,2/14/2020 >in.csv
    $ mrclean run in.csv --set 'e=coalesce(d, "2019-01-01")' --agg 'min(e)' --no-out-header
    2019-01-01 00:00:00
    $ mrclean run in.csv --set 'd=time(d)' --fill d=2030-01-01 --agg 'max(d)' --no-out-header
    2030-01-01 00:00:00
    $ mrclean run in.csv --window 'd=fill_down(d)' --group k --agg 'd=last(d)' --then --agg 'max(d)' | tail -1
    2020-02-14 00:00:00
  )");
}

TEST_CASE("--explain shows the reading and the steps, and writes nothing") {
  check_transcript(R"(
    $ rows 'Sales' '' 'day;Unit Price' '2024-01-02;3' '2024-01-03;4' >in.csv
    $ mrclean run in.csv --rename 'p=Unit Price' --top 1 --explain -o out.csv --rejects list | cut -c-60; ls
    read in.csv as a table separated by ';', with a header
       columns: day, `Unit Price`
       times: day
       note: the table was taken to begin at line 3, below its t
    1. --rename 'p=Unit Price'
       columns: day, p
    2. --top 1
       columns: day, p
    in.csv
  )");
}
