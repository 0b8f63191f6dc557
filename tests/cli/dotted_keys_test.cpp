#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("a.* refuses a name that stands for two places") {
  check_transcript(R"x(
    $ rows '{"p":{"a":{"b":1}}}' '{"p":{"a.b":2}}' '{"p":{"a":{"b":3},"a.b":4}}' >inner.jsonl
    $ mrclean run inner.jsonl --select 'p.*'
    ! 'p.a.b' could be a key with a dot in it
    ? 2
    $ rows '{"a":{"b":1}}' '{"a.b":2}' '{"a":{"b":3},"a.b":4}' >outer.jsonl
    $ mrclean run outer.jsonl --select 'a.*'
    ! 'a.b' could be a key with a dot in it
    ? 2
    $ mrclean run outer.jsonl --flatten --select 'a.*' --to csv | tail -1
    3,4
    $ rows '{"p":{"a":{"c":1},"a.b":2}}' | mrclean run --select 'p.*'
    {"p.a":{"c":1},"p.a.b":2}
  )x");
}
