#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("nested names follow what the job does to an object") {
  check_transcript(R"x(
    $ rows '{"l":[{"x":0},{"x":1},{"x":2,"y":3}],"o":{"p":1,"q":2}}' >in.jsonl
    $ mrclean run in.jsonl --drop l.0,l.2.x,o,l.0
    {"l":[{"x":1},{"y":3}]}
    $ mrclean run in.jsonl --drop o.p --set o.r.s=4 --select 'o.*,o.r.*'
    {"o.q":2,"o.r":{"s":4},"o.r.s":4}
    $ rows '{"o":{"at":"10/2/2024"}}' '{"o":{"at":"9/30/2024"}}' | mrclean run --agg 'last=max(o.at)'
    {"last":"2024-10-02 00:00:00"}
  )x");
}

TEST_CASE("a late key under a.* ends the run, unless the list names it") {
  check_transcript(R"x(
    $ { repeat 150 '{"k":1,"o":{"p":1}}'; rows '{"k":2,"o":{"p":2,"q":3}}'; } >in.jsonl
    $ mrclean run in.jsonl --sort k --select 'o.*' -o out.csv
    ! add 'o.q' to that list
    ? 2
    $ mrclean run in.jsonl --select 'o.*,o.q' --to csv | sed -n '1p;$p'
    o.p,o.q
    2,3
    $ mrclean run in.jsonl --where 'k == 1' --select 'o.*' | uniq
    {"o.p":1}
    $ mrclean run in.jsonl --select 'o.p*' | tail -1
    {"o.p":2}
  )x");
}

TEST_CASE("a late key ends the run where a step would have acted on it") {
  check_transcript(R"x(
    $ { repeat 150 '{"k":1,"pin":5}'; rows '{"k":2,"pin":6,"Pin2":7}'; } >in.jsonl
    $ for job in '--select *in*' '--drop *in*' '--set *=len(_)' '--unpivot !k' '--group *' '--select pin..' \
    >   '--rename Pin2=k' '--select Pin2=k,*' '--clean-names' '--select * --to csv'; do
    >   (set -f; mrclean run in.jsonl $job 2>&1 >/dev/null | grep -c "in.jsonl:151: the key 'Pin2'.*--columns")
    > done | xargs
    1 1 1 1 1 1 1 1 1 1
    ? 2
    $ mrclean run in.jsonl --columns k,pin,Pin2 --drop '*in*' | tail -1
    {"k":2}
    $ for list in '*' 'pin,*' '!pin' 'k*'; do mrclean run in.jsonl --select "$list" | tail -1; done
    {"k":2,"pin":6,"Pin2":7}
    {"pin":6,"k":2,"Pin2":7}
    {"k":2,"Pin2":7}
    {"k":2}
    $ mrclean run in.jsonl --drop '!k' | tail -1
    {"k":2}
    $ mrclean run in.jsonl --to csv >/dev/null
    ! To keep it, name it and the others with --columns, or write --to jsonl. To leave it out, --select the others
    ? 2
    $ mrclean run in.jsonl --to csv --columns k,pin,Pin2 | tail -1; mrclean run in.jsonl --to csv --select k,pin | tail -1
    2,6,7
    2,6
  )x");
}

TEST_CASE("late leaves are flattened too, and never lost") {
  check_transcript(R"x(
    $ { repeat 150 '{"k":1,"o":{"p":1}}'; rows '{"k":2,"o":{"p":2,"q":{"r":3}}}'; } >in.jsonl
    $ { cat in.jsonl; rows '{"k":{"a":1},"o":"no","z":{"y":4}}'; } | mrclean run --flatten --sort k | tail -2
    {"k":2,"o.p":2,"o.q.r":3}
    {"z.y":4,"k.a":1,"o":"no"}
    $ mrclean run in.jsonl --select o --flatten | tail -1
    {"o.p":2,"o.q.r":3}
    $ mrclean run in.jsonl --flatten -o out.csv
    ! write --to jsonl. To make it a column, put --select '*,o.q.r' before --flatten
    ? 2
    $ mrclean run in.jsonl --select '*,o.q.r' --flatten --to csv | sed -n '1p;$p'
    k,o.p,o.q.r
    2,2,3
    $ mrclean run in.jsonl --flatten --drop 'o.*' >/dev/null
    ! the key 'o.q.r' is not among those of the first rows, so --drop 'o.*' would miss it
    ? 2
    $ mrclean run in.jsonl --flatten --select k,o.p --to csv | tail -1
    2,2
    $ sed 's/^{"k":2,.*/{"k":2,"z":1}/' in.jsonl | mrclean run --columns k,o --flatten --to csv | tail -1
    2,
  )x");
}

TEST_CASE("a key with a dot takes no value from an object that is also written") {
  check_transcript(R"x(
    $ rows '{"a":{"b":1}}' '{"a.b":3}' >in.jsonl; mrclean run in.jsonl --set c=1
    {"a":{"b":1},"c":1}
    {"a.b":3,"c":1}
  )x");
}
