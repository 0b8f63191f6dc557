#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("fixed-width fields are trimmed as delimited ones are, whatever their width") {
  check_transcript(R"(
    $ for before in '' ' ' '       ' $'\t ' $' \xC2\xA0 '; do for value in '' x 'a b' é; do for count in {0..18}; do
    >   printf '|%s%s%*s\n' "$before" "$value" "$count" ''; done; done; done >in
    $ mrclean run in --columns bar@1,v@2- --trim --select v --to jsonl >fixed; wc -l <fixed
    380
    $ mrclean run in --delimiter '|' --columns bar,v --skip 0 --trim --select v --to jsonl | cmp - fixed
    $ rows '  1 2  3' | mrclean run --columns a@1-3,b@4-4,c@5-6,d@7-8 --trim --to csv
    1,,2,3
  )");
}
