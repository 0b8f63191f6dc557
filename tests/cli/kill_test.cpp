// SIGKILL at seeded system calls of a run that replaces a folder.

#include <doctest/doctest.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <vector>

#include "tests/support/dice.h"
#include "tests/support/temp_folder.h"

using namespace mrclean;

namespace {

// Returns how often it stopped, which it does on entering and on leaving each system call.
size_t split_until(size_t last_stop, const std::string& input, const std::string& output,
                   std::vector<const char*> words) {
  words.insert(words.begin(), {"mrclean", "run", "-q", "-j1", input.c_str(), "-o", output.c_str()});
  words.push_back(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    setenv("ASAN_OPTIONS", "detect_leaks=0", 1);  // that check cannot work in a traced process
    ptrace(PTRACE_TRACEME, 0, nullptr, nullptr);
    execv(MRCLEAN_PROGRAM, const_cast<char* const*>(words.data()));
    _exit(127);
  }
  size_t stops = 0;
  int status = 0;
  while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
    if (++stops == last_stop) {
      kill(child, SIGKILL);
    } else {
      ptrace(PTRACE_SYSCALL, child, nullptr, nullptr);
    }
  }
  REQUIRE((stops == last_stop || status == 0));
  return stops;
}

std::string table(const std::string& age, int first_key) {
  std::string text = "key,age\n";
  for (int key = first_key; key < first_key + 6; ++key)
    text += std::to_string(key) + ',' + age + '\n';
  return text;
}

}  // namespace

TEST_CASE("a killed run leaves the whole old folder or the whole new one") {
  const TempFolder inputs;
  const TempFolder folder;
  std::vector<const char*> layout;
  bool updates = false;
  SUBCASE("split") { layout = {"--split-by", "key"}; }
  SUBCASE("updated partitions") {
    layout = {"--partition-by", "key"};
    updates = true;
  }
  const auto run = [&](std::string_view input, size_t last_stop = 0) {
    std::vector<const char*> words = layout;
    if (updates && input == "new.csv") words.push_back("--update");
    return split_until(last_stop, inputs.path(input), folder.path("out"), words);
  };
  inputs.write("old.csv", table("old", 0));
  inputs.write("new.csv", table("new", 3));
  run("old.csv");
  const auto old_files = folder.tree("out");
  const size_t stops = run("new.csv");
  const auto new_files = folder.tree("out");

  Dice dice(1);
  size_t old_count = 0;
  size_t new_count = 0;
  // The start of a run, which loads libraries, is of little interest.
  for (size_t early = 1; early < stops; early += dice.between(1, 4 + early / 10)) {
    CAPTURE(early);
    run("old.csv");
    REQUIRE(folder.names() == std::vector<std::string>{"out"});
    run("new.csv", stops - early);
    const auto files = folder.tree("out");
    REQUIRE((files == old_files || files == new_files));
    ++(files == old_files ? old_count : new_count);
  }
  CHECK(old_count > 5);
  CHECK(new_count > 5);
}
