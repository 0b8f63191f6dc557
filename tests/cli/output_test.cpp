// Where output goes, and what it may replace.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("values are quoted only where they must be, and read back the same") {
  check_transcript(R"(
    $ rows '{"a":"x,y","b":"5\" disk"}' '{"a":"\"q","b":"x\ty"}' '{"a":"x\ny","b":""}' > in.jsonl
    $ for to in csv tsv; do
    >   mrclean run in.jsonl -o out.$to && cat out.$to && mrclean run out.$to --to jsonl |
    >   cmp - in.jsonl
    > done
    a,b
    "x,y","5"" disk"
    """q",x→y
    "x
    y",
    a→b
    x,y→5" disk
    """q"→"x→y"
    "x
    y"→
    $ rows a,b ,1 | mrclean run --select a | mrclean run --from csv
    a
    ""
    $ rows name '"Berg, Ann"' '"Li, Bo"' > in.csv; mrclean run in.csv -o one.tsv
    $ mrclean run one.tsv --to csv | cmp - in.csv
  )");
}

TEST_CASE("a file keeps its permissions and its links, and its name may ask for compression") {
  check_transcript(R"(
    $ rows old > real; chmod 640 real; ln -s real link; rows new | mrclean lines -o link --sync
    $ stat -c '%n %a %F' link real; cat real
    link 777 symbolic link
    real 640 regular file
    new
    $ mrclean lines real -o out.gz && mrclean lines real -o out.zst && gzip -dc out.gz &&
    >   zstd -dc out.zst
    new
    new
  )");
}

TEST_CASE("devices, FIFOs and descriptors are written through") {
  check_transcript(R"(
    $ rows row > in; mkfifo fifo; cat fifo & mrclean lines in -o fifo; wait; test -p fifo
    row
    $ rows kept > log; mrclean lines in -o /dev/stdout >> log; mrclean lines in -o /dev/fd/5 5>> log
    > cat log
    kept
    row
    row
    $ mrclean lines in -o >(tr r R); wait $!; mrclean lines in -o -
    Row
    row
  )");
}

TEST_CASE("no target may be another, or touch an input") {
  check_transcript(R"(
    $ mkdir data; trip > data/in; ln data/in twin; mrclean bike data -o out
    $ for options in '-o x --rejects x' '--report x --rejects ./x' '--report twin' '-o data' \
    >   '-o data/out' '--rejects data/lost' '-o out --report out/r' '-o .'; do
    >   mrclean bike data $options; echo $?; done | uniq -c
          8 2
    $ mrclean lines twin >> twin
    ? 2
    $ rows k,v a,1 > table.csv; rows k a | mrclean run --lookup table.csv:k -o table.csv
    ? 2
    $ trip | cmp - twin; ls -A . data | paste -sd' '
    .: data out table.csv twin  data: in
  )");
}

TEST_CASE("a rerun replaces its own folder whole, and no other") {
  check_transcript(R"(
    $ mkdir out; { trip; trip city=Bergen; } | mrclean bike -o out && trip city=Bodø |
    >   mrclean bike -o out/
    $ ls -A out
    .mrclean
    Bodø.txt
    $ rows mine > out/notes.txt; trip | mrclean bike -o out
    ! notes.txt
    ? 2
    $ ls out; rm out/notes.txt; cd out; trip | mrclean bike -o . && ls -A
    Bodø.txt
    notes.txt
    .mrclean
    Oslo.txt
  )");
}

TEST_CASE("any key makes a safe file name") {
  check_transcript(R"(
    $ rows k ../up '""' _x 'a\b:*?<>|%' $'bell\a' 'é "q"' |
    >   mrclean run --from tsv --split-by k -o out
    $ ls out
    %.tsv
    %2E.%2Fup.tsv
    %5Fx.tsv
    a%5Cb%3A%2A%3F%3C%3E%7C%25.tsv
    bell%07.tsv
    é %22q%22.tsv
    $ printf '%0300d\n' 1 2 | mrclean run --columns k --split-by k -o out && cat out/* |
    >   cut -c299- | sort
    > ls out | awk '{ print length }'
    01
    02
    255
    255
  )");
}

TEST_CASE("any number of keys works with few descriptors, also when the sort spills") {
  check_transcript(R"(
    $ seq 300000 | awk '{ print $1 % 300 "," $1 }' > in.csv; ulimit -n 32
    > mrclean run in.csv --columns k,n --dedupe n --split-by k -o out -j8 --memory 8M &&
    >   ls out | wc -l && seq -f 7,%g 7 300 300000 | cmp - out/7.csv
    300
  )");
}
