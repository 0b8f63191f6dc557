// What a run may do to a folder that an earlier run wrote.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("a rerun does not replace a file that was edited, however soon") {
  check_transcript(R"(
    $ rows day,n 1,a 2,b > in.csv
    $ mrclean run in.csv --split-by day -o out && echo 1,mine >> out/1.csv
    $ mrclean run in.csv --split-by day -o out
    ! the output folder out holds '1.csv', which was changed after mrclean wrote it
    ? 2
    $ (cd out && mrclean run ../in.csv --split-by day -o .)
    ! holds '1.csv', which was changed
    ? 2
    $ mv out/1.csv mine.csv; mrclean run in.csv --split-by day -o out; tail -qn1 mine.csv out/1.csv
    1,mine
    1,a
    $ for i in {1..30}; do mrclean run in.csv --split-by day -o out -q || break; done; echo $i
    30
    $ trip > trips; mrclean bike trips -o cities && sed -i s/Quay/Pier/ cities/Oslo.txt
    $ mrclean bike trips -o cities
    ! holds 'Oslo.txt', which was changed
    ? 2
  )");
}

TEST_CASE(
    "a copy of a folder is not taken for edited, and one that keeps its times keeps its edits") {
  check_transcript(R"(
    $ rows day,n 1,a 2,b > in.csv; mrclean run in.csv --partition-by day -o out
    $ mkdir copy; cp out/.mrclean copy; sleep 0.02; cp -r out/* copy
    $ mrclean run in.csv --partition-by day -o copy
    $ echo mine >> out/day=2/part.csv; cp -a out kept; mrclean run in.csv --partition-by day -o kept
    ! holds 'day=2/part.csv', which was changed
    ? 2
  )");
}

TEST_CASE("an update keeps an edited file of another key, which later runs still know") {
  check_transcript(R"(
    $ rows day,n 1,a 2,b > all.csv; rows day,n 2,x > two.csv
    $ mrclean run all.csv --split-by day -o out && echo 1,mine >> out/1.csv && sleep 0.02
    $ mrclean run two.csv --split-by day -o out --update
    $ sleep 0.02; (cd out && mrclean run ../two.csv --split-by day -o . --update)
    $ mrclean run all.csv --split-by day -o out --update
    ! holds '1.csv', which was changed
    ? 2
    $ tail -qn1 out/*
    1,mine
    2,x
  )");
}

TEST_CASE("an update refuses other columns than the folder's, and names the difference") {
  check_transcript(R"(
    $ rows day,n,shop 1,a,x > old.csv; rows day,shop,price,n 2,y,5,b > new.csv
    $ for to in csv.gz excel-csv jsonl; do mrclean run old.csv --split-by day --to $to -o to-${to%.*}; done
    $ mrclean run new.csv --drop n --split-by day --to csv.gz -o to-csv --update
    ! --update would keep to-csv/1.csv.gz, whose columns are not those of this run: only it has 'n', and only this run has 'price'.
    ? 2
    $ mrclean run new.csv --drop price --split-by day --to excel-csv -o to-excel-csv --update
    ! it has 'n' where this run has 'shop'
    ? 2
    $ mrclean run new.csv --split-by day --to jsonl -o to-jsonl --update
    ! only this run has 'price'
    ? 2
    $ for to in csv.gz excel-csv jsonl; do
    >   mrclean run new.csv --select day,n,shop --split-by day --to $to -o to-${to%.*} --update || break
    > done; ls to-*/* | wc -l
    6
    $ mrclean run old.csv --partition-by day -o parts
    $ mrclean run new.csv --partition-by day -o parts --update
    ! only this run has 'price'
    ? 2
    $ mrclean run old.csv --partition-by day -o parts --update --no-out-header
    ! it has a header, and this run writes none
    ? 2
    $ mrclean run old.csv --partition-by day -o bare --out-backslash --no-out-header
    $ mrclean run new.csv --partition-by day -o bare --out-backslash --no-out-header --update
    ! it has 2 columns, and this run has 3
    ? 2
    $ mrclean run new.csv --drop price --partition-by day -o bare --out-backslash --no-out-header --update
  )");
}

TEST_CASE("an update refuses a folder that was split by another column") {
  check_transcript(R"(
    $ rows day,shop '"1,/""",x' ,y > in.csv
    $ for to in csv tsv jsonl; do
    >   for again in 1 2; do mrclean run in.csv --split-by day --to $to -o $to --update || exit; done
    >   mrclean run in.csv --split-by shop --to $to -o $to --update || echo $?
    > done
    2
    2
    2
    ! which was not split by 'shop'
  )");
}
