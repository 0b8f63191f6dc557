// What a user sees at a terminal, which `script` provides.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("a long run shows its progress on a terminal, erases it, and leaves none in a log") {
  check_transcript(R"(
    $ slow='{ echo a; until grep -q reading screen; do sleep 0.1; done; }'
    > TERM=xterm timeout 60 script -qfec "$slow | mrclean lines -o out" screen > /dev/null
    $ grep -c $'MB/s\e\\[K\r\e\\[Kread 1 = written 1' screen
    1
    $ { echo a; sleep 1.3; } | mrclean lines -o out 2>&1
    read 1 = written 1 + merged 0 + dropped 0 + rejected 0
  )");
}

TEST_CASE("a task that waits on a terminal says so") {
  check_transcript(R"(
    $ printf '\4' | timeout 60 script -qec 'mrclean lines' /dev/null | grep -c 'waiting for standard input'
    1
  )");
}

TEST_CASE("an unknown column in a list gets a caret, and an empty value is a value") {
  check_transcript(R"(
    $ rows id,city 1,NA | mrclean run --select id,town=ctiy 2>&1 | tail -2
      id,town=ctiy
              ^
    ? 2
    $ rows id,city 1,NA | mrclean run --null= --require city --no-out-header
    1,NA
  )");
}
