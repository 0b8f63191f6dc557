// --partition-by, --update, and compression by --to.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("partitions are nested folders, whose files lack those columns and keep the order") {
  check_transcript(R"(
    $ rows n,year,shop 1,2024,a/b 2,2023, 3,2024,a/b 4,2024,NA 5,2024,.. 6,202,4NA > in.csv
    $ mrclean run in.csv --sort n:desc --partition-by year --partition-by shop -o out
    $ cat out/.mrclean out/year=2024/shop=a%2Fb/part.csv
    mrclean folder 2
    year=202/shop=4NA/part.csv
    year=2023/shop=__HIVE_DEFAULT_PARTITION__/part.csv
    year=2024/shop=../part.csv
    year=2024/shop=NA/part.csv
    year=2024/shop=a%2Fb/part.csv
    n
    3
    1
    $ mrclean run in.csv --group year --agg 'n=sum(n)' --partition-by year --to jsonl -o sums
    $ grep -r n sums/year=2024
    sums/year=2024/part.jsonl:{"n":13}
    $ rows '{"at":{"day":7,"hour":1},"v":true}' | mrclean run --partition-by at.day -o json
    $ grep -r v json/*
    json/at.day=7/part.jsonl:{"at":{"hour":1},"v":true}
    $ rows n,year | mrclean run --partition-by year -o none; ls -A none
    .mrclean
  )");
}

TEST_CASE("partitions are the same at any threads and memory") {
  check_transcript(R"(
    $ awk 'BEGIN { print "a,n,b"; for (i = 0; i < 300000; i++) print i % 3 "," i "," i % 7 }' > in.csv
    $ mrclean run in.csv --partition-by a,b --to csv.gz -o one -j1
    $ mrclean run in.csv --partition-by a,b --to csv.gz -o many -j4 --memory 8M; diff -r one many
    $ gzip -dc one/a=2/b=5/part.csv.gz | cmp - <(echo n; seq 5 21 299999)
  )");
}

TEST_CASE("the summary counts the files that went, and --update keeps them") {
  check_transcript(R"(
    $ rows day,n 1,a 2,b 3,c > all.csv; rows day,n 2,x 4,y > some.csv
    $ for by in split partition; do
    >   mrclean run all.csv --$by-by day -o $by && mrclean run some.csv --$by-by day -o $by --update
    > done
    ! note: kept 2 of the 3 files that split held
    ! note: kept 2 of the 3 files that partition held
    $ tail -qn1 split/* partition/*/* | xargs
    1,a 2,x 3,c 4,y a x c y
    $ mrclean run some.csv --partition-by day -o partition; ls partition
    day=2
    day=4
    ! note: removed 2 of the 4 files that partition held; --update keeps
  )");
}

TEST_CASE("a folder of the first release opens, to be updated or replaced") {
  check_transcript(R"(
    $ mkdir out; rows 'mrclean folder 1' a.csv b.csv > out/.mrclean; rows k,n a,old | tee out/{a,b}.csv
    k,n
    a,old
    $ rows k,n b,1 > in.csv; mrclean run in.csv --split-by k -o out --update; cat out/.mrclean out/*
    mrclean folder 1
    a.csv
    b.csv
    k,n
    a,old
    k,n
    b,1
    $ mrclean run in.csv --partition-by k -o out; ls out
    k=b
  )");
}

TEST_CASE("an update in another layout is refused, since rows would be there twice") {
  check_transcript(R"(
    $ rows a,b,n 1,2,3 > in.csv; mrclean run in.csv --partition-by a -o out
    $ mrclean run in.csv --partition-by a --to csv.gz -o out --update
    ! out holds 'a=1/part.csv', but this run writes a=*/part.csv.gz
    ? 2
    $ for layout in '--partition-by b' '--partition-by a,b' '--split-by a'; do
    >   mrclean run in.csv $layout -o out --update || echo $?
    > done
    2
    2
    2
    $ mrclean run in.csv --partition-by a,b -o out; ls out/a=1
    b=2
  )");
}

TEST_CASE("updates that run side by side lose nothing") {
  check_transcript(R"(
    $ for day in $(seq 12); do
    >   rows day,n $day,1 | mrclean run -q --partition-by day -o out --update &
    > done; wait; ls -A; ls out | wc -l
    out
    12
  )");
}

TEST_CASE("a folder that holds the current one is updated in place") {
  check_transcript(R"(
    $ rows d,n 1,a 2,b | mrclean run --partition-by d -o out
    $ cd out/d=1; rows d,n 1,x 3,y | mrclean run --partition-by d -o .. --update
    > cat part.csv; ls -A ..
    n
    x
    .mrclean
    d=1
    d=2
    d=3
  )");
}

TEST_CASE("a failed run leaves every partition as it was") {
  check_transcript(R"(
    $ rows d,n 1,a 2,b | mrclean run --partition-by d -o out; cp -r out before
    $ { rows d,n 0,x; repeat 2000 1,y; } > big.csv; rows d,n 0,x "$(repeat 300 z | xargs),y" > long.csv
    $ (ulimit -f 1; mrclean run big.csv --partition-by d -o out --update)
    ! cannot write out/d=1/part.csv
    ? 1
    $ mrclean run long.csv --partition-by d -o out --update
    ! of d is too long for a folder's name
    ? 1
    $ diff -r before out; ls -A | xargs
    before big.csv long.csv out
    $ mrclean run long.csv --split-by d -o split; ls split | wc -l
    2
  )");
}

TEST_CASE("--to compresses standard output, a file and split files") {
  check_transcript(R"(
    $ rows k,n a,1 > in.csv; mrclean run in.csv --to jsonl.zst | zstd -dc
    {"k":"a","n":"1"}
    $ mrclean run in.csv --to tsv.gz -o out.gz; mrclean run in.csv --to tsv.gz -o bare; cmp out.gz bare
    $ mrclean run in.csv --split-by k --to tsv.gz -o parts; gzip -dc bare parts/a.tsv.gz
    k→n
    a→1
    k→n
    a→1
    $ mrclean run in.csv --where 'n > 1' --no-out-header --to csv.gz | gzip -dc | wc -c
    0
  )");
}

TEST_CASE("options and names that would mislead are refused") {
  check_transcript(R"(
    $ rows k,n a,1 > in.csv; mrclean run in.csv --to csv.gz -o out.csv
    ! end it in .gz
    ? 2
    $ mrclean run in.csv --to csv.gz -o out.zst
    ? 2
    $ mrclean run in.csv --partition-by k -o out.zst/
    ! a format such as --to csv.zst
    ? 2
    $ mrclean run in.csv --partition-by k,n -o out
    ! no column would be left
    ? 2
    $ mrclean run in.csv --partition-by k --split-by n -o out
    ! give one of them
    ? 2
    $ mrclean run in.csv --partition-by k
    ! name it with -o DIR
    ? 2
    $ mrclean run in.csv -o out --update
    ! give --split-by or --partition-by
    ? 2
    $ ls
    in.csv
  )");
}
