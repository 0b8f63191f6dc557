#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("a path into an archive is answered with a way to read that member") {
  check_transcript(R"(
    $ rows a 1 >"it's.csv"; rows b 2 >o.csv; zip -q z.zip "it's.csv" o.csv; mrclean run z.zip/o.csv
    ! z.zip is a zip archive
    ! unzip -p z.zip o.csv | mrclean
    ? 1
    $ advice=$(mrclean run "z.zip/it's.csv" 2>&1 | grep -o 'unzip.*| mrclean'); eval "$advice run"
    a
    1
    $ mrclean run "$DATA/shop.xlsx/Sales"
    ! --sheet
    ? 1
    $ mrclean run o.csv/x
    ! Not a directory
    ? 1
  )");
}

TEST_CASE("a README beside the data is not taken for a table") {
  check_transcript(R"(
    $ mkdir z; rows id,n 1,2 >z/s.csv; echo 'This is the data of our shops.' >z/README.txt; mrclean run z
    ! z/README.txt and z/s.csv have no column in common
    ? 3
    $ mrclean run z/s.csv z/README.txt
    ! have no column in common
    ? 3
    $ rows land Peru >land.txt; mrclean run z/s.csv land.txt --header | xargs
    id,n,land 1,2, ,,Peru
  )");
}
