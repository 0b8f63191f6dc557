// Moves standard input to standard output without copying it. One of them must be a pipe. It is
// the cheapest feeder that a pipe can have, and the cheapest reader.

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <initializer_list>

int main() {
  constexpr int size = 1 << 20;
  for (const int end : {STDIN_FILENO, STDOUT_FILENO}) fcntl(end, F_SETPIPE_SZ, size);
  ssize_t moved = 0;
  do {
    moved = splice(STDIN_FILENO, nullptr, STDOUT_FILENO, nullptr, size, 0);
  } while (moved > 0);
  if (moved < 0) std::perror("bench_relay");
  return moved < 0 ? 1 : 0;
}
