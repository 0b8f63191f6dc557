#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>
#include <thread>

#include "core/base/text.h"
#include "core/output/file_name.h"
#include "core/system/file.h"
#include "core/system/file_system.h"
#include "tests/support/temp_folder.h"
#include "tests/support/thrown_by.h"

using namespace mrclean;

namespace {

// Moves three bytes at a time, and is interrupted on every other call.
class Stuttering : public FileSystem {
  ssize_t pread(int descriptor, char* out, size_t size, off_t offset) override {
    return interrupt() ? -1 : FileSystem::pread(descriptor, out, std::min<size_t>(size, 3), offset);
  }
  ssize_t write(int descriptor, const char* bytes, size_t size) override {
    return interrupt() ? -1 : FileSystem::write(descriptor, bytes, std::min<size_t>(size, 3));
  }
  ssize_t pwrite(int descriptor, const char* bytes, size_t size, off_t offset) override {
    return interrupt() ? -1
                       : FileSystem::pwrite(descriptor, bytes, std::min<size_t>(size, 3), offset);
  }
  bool interrupt() {
    errno = EINTR;
    return ++calls_ % 2 == 1;
  }
  int calls_ = 0;
};

}  // namespace

TEST_CASE("a spill file has no name, and survives short and interrupted calls") {
  const TempFolder folder;
  Stuttering stuttering;
  const ScopedFileSystem scope(stuttering);
  File file = File::temporary(folder.path());
  CHECK(folder.names().empty());
  file.write("0123-----9");
  file.write_at("45678", 4);
  std::string text(20, ' ');
  text.resize(file.read_at(text.data(), text.size(), 2));
  CHECK(text == "23456789");
}

TEST_CASE("file errors say what, where and what to do") {
  const TempFolder folder;
  CHECK_FAILS(File::temporary(folder.path("none")), 1, "--tmp-dir");
  CHECK(thrown_by([] { File::open("/dev/full", O_WRONLY, "out.txt").write("x"); }) ==
        "1: cannot write out.txt: No space left on device; free some space or use another disk");
}

TEST_CASE("a write to a non-blocking pipe waits for room") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const File reader(ends[0], "reader");
  fcntl(ends[1], F_SETFL, O_NONBLOCK);
  const std::jthread writer([&] { File(ends[1], "writer").write(std::string(1 << 20, 'x')); });
  std::array<char, 4096> block{};
  ssize_t total = 0;
  for (ssize_t count = 0; (count = read(ends[0], block.data(), block.size())) > 0;) total += count;
  CHECK(total == 1 << 20);
}

TEST_CASE("a key's file name keeps Unicode and escapes what is unsafe") {
  CHECK(file_name_for("北京 east.1_a", ".txt") == "北京 east.1_a.txt");
  CHECK(file_name_for("", ".txt") == "%.txt");
  CHECK(file_name_for("..", ".txt") == "%2E..txt");
  CHECK(file_name_for("__x", ".csv") == "%5F_x.csv");
  CHECK(file_name_for("/\\:*?\"<>|%", "") == "%2F%5C%3A%2A%3F%22%3C%3E%7C%25");
  CHECK(file_name_for({"\0\t\n\x1B\x7F", 5}, "") == "%00%09%0A%1B%7F");
  CHECK(file_name_for("\xC2\x9B\xE4\xB8z\xFF", "") == "%C2%9B%E4%B8z%FF");
}

TEST_CASE("long keys get distinct names that fit") {
  const std::string longest(251, 'a');
  CHECK(file_name_for(longest, ".txt") == longest + ".txt");
  std::set<std::string> names;
  for (const std::string piece : {"a", "京", "/"}) {
    std::string key;
    for (int count = 0; count < 300; ++count) {
      const std::string name = file_name_for(key += piece, ".txt");
      REQUIRE(name.size() <= 255);
      REQUIRE(is_utf8(name));
      REQUIRE(names.insert(name).second);
    }
  }
}
