// Signals, closed pipes and full disks.

#include <doctest/doctest.h>

#include "tests/cli/transcript.h"

using mrclean::check_transcript;

TEST_CASE("a full disk is an error that names the file, and the old output stays") {
  check_transcript(R"(
    $ seq 99999 > in; mrclean lines in > /dev/full
    ! standard output
    ! No space left
    ? 1
    $ rows old > out; rows '' >> in; mrclean lines in -o out --rejects /dev/full
    ! /dev/full
    ? 1
    $ ulimit -f 100; mrclean lines in -o out
    ! write out
    ? 1
    $ cat out; ls -A
    old
    in
    out
  )");
}

TEST_CASE("a closed pipe ends the run at once and quietly") {
  check_transcript(R"(
    $ yes | env --default-signal=PIPE mrclean lines --report report 2> errors | head -1
    > echo ${PIPESTATUS[1]}; cat errors; ls -A
    y
    141
    errors
  )");
}

TEST_CASE("SIGINT and SIGTERM leave nothing behind") {
  check_transcript(R"(
    $ trip | mrclean bike -o out; mkfifo in
    $ for signal in INT TERM; do
    >   env --default-signal mrclean bike in -o out --report report & exec 3> in
    >   await compgen -G '.report.*'; kill -$signal $!; wait $!; echo $?; exec 3>&-
    > done; ls -A . out | paste -sd' '
    130
    143
    .: in out  out: .mrclean Oslo.txt
  )");
}

TEST_CASE("what SIGKILL leaves is hidden, and is cleared unless its run lives") {
  check_transcript(R"(
    $ mkfifo in; mrclean bike in -o out & exec 3> in; await compgen -G '.out.*/new'
    > trip | mrclean bike -o out; ls -d .out.* | wc -l
    > kill -KILL $!; wait; ls | paste -sd' '
    1
    in out
    $ ls -d .out.* | wc -l; trip | mrclean bike -o out; ls -A | paste -sd' '
    1
    in out
  )");
}
