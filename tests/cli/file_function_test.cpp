// file(), the path of a row's input.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("file() is the path of the row's input, in any stage") {
  check_transcript(R"x(
    $ mkdir in; rows n 3 1 > in/a.csv; rows n 2 | gzip > in/b.csv.gz
    $ rows n 4 | mrclean run in - --set 'early=file()' --dedupe n --sort n --top 9 --set 'late=file()'
    n,early,late
    1,in/a.csv,in/a.csv
    2,in/b.csv.gz,in/b.csv.gz
    3,in/a.csv,in/a.csv
    4,-,-
    $ mrclean run in --dedupe n --where 'file() ~ "gz$"' --agg 'f=first(file())' --set 'g=file()' --to jsonl
    {"f":"in/b.csv.gz","g":null}
    $ mrclean run in --dedupe n --window 'before=previous(file())' --explode 'part=split(file(), "/")' --where 'n == 2'
    n,before,part
    2,in/a.csv,in
    2,in/a.csv,b.csv.gz
  )x");
}

TEST_CASE("file() shows a path as the summary does, and takes no argument") {
  check_transcript(R"x(
    $ rows n 1 > $'x\e\xff.csv'; mrclean run x*.csv --set 'f=file()' --no-out-header
    1,x\x1B\xFF.csv
    ! first at x\x1B\xFF.csv:1
    $ mrclean run x*.csv --set 'f=file(n)'
    ! write file()
    ? 2
  )x");
}
