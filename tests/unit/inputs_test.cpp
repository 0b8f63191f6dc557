#include <doctest/doctest.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>

#include "core/output/output.h"
#include "core/system/file.h"
#include "tests/support/temp_folder.h"
#include "tests/support/thrown_by.h"

using namespace mrclean;
namespace fs = std::filesystem;
using Names = std::vector<std::string>;

TEST_CASE("a folder is listed in byte order of the whole path, without hidden names") {
  const TempFolder folder;
  for (const char* name : {"in/a/z", "in/a-b", "in/B", "in/é", "in/.x", "in/_logs/y", "_named"}) {
    folder.write(name, "123");
  }
  Names found;
  for (const Input& input : list_inputs(Names{folder.path("in/"), folder.path("_named")})) {
    found.push_back(input.name.substr(folder.path().size() + 1));
    CHECK(input.regular);
    CHECK(input.size == 3);
  }
  CHECK(found == Names{"in/B", "in/a-b", "in/a/z", "in/é", "_named"});
}

TEST_CASE("standard input is the default, and is read once") {
  CHECK(list_inputs({}).at(0).name == "-");
  CHECK(list_inputs(Names{"-", "-"}).size() == 1);
}

TEST_CASE("inputs that cannot be read fail before work starts") {
  const TempFolder folder;
  const Names whole{folder.path()};
  SUBCASE("missing") { CHECK_FAILS(list_inputs(Names{folder.path("none")}), 1, "none: No such"); }
  SUBCASE("a dangling link") {
    fs::create_symlink("none", folder.path("link"));
    CHECK_FAILS(list_inputs(whole), 1, "link: it is a link to nothing");
  }
  SUBCASE("a loop") {
    folder.write("a/b", "");
    fs::create_symlink("..", folder.path("a/up"));
    CHECK_FAILS(list_inputs(whole), 1, "a/up: it leads back");
  }
  SUBCASE("a FIFO, unless it is named") {
    mkfifo(folder.path("fifo").c_str(), 0600);
    CHECK_FALSE(list_inputs(Names{folder.path("fifo")}).at(0).regular);
    CHECK_FAILS(list_inputs(whole), 1, "fifo is a pipe");
  }
}

TEST_CASE("targets must differ from each other and from the inputs") {
  const TempFolder folder;
  folder.write("in/a", "a");
  folder.write("out/b", "b");
  fs::create_hard_link(folder.path("in/a"), folder.path("hard"));
  fs::create_symlink("in/a", folder.path("soft"));
  fs::create_symlink("in", folder.path("alias"));
  fs::create_symlink("new", folder.path("dangling"));
  const auto check = [&](const char* input, const char* output, const char* rejects = "/dev/null") {
    const Names arguments{folder.path(input)};
    const fs::path base = folder.path();
    check_paths(arguments, list_inputs(arguments),
                {{"-o", base / output}, {"--rejects", base / rejects}, {"--report", "/dev/null"}});
  };

  CHECK_NOTHROW(check("in", "in2", "in2.rejects"));
  CHECK_NOTHROW(check("in/a", "in/b"));
  for (const char* same : {"in/a", "hard", "soft", "out/../in/a", "alias/a"}) {
    CHECK_FAILS(check("in/a", same), 2, "is also the input");
    CHECK_FAILS(check("in/a", "new", same), 2, "--rejects");
  }
  CHECK_FAILS(check("in", "hard"), 2, "is also the input");
  CHECK_FAILS(check("in", "alias/"), 2, "is also the input");
  CHECK_FAILS(check("in", "alias/_new"), 2, "inside the input folder");
  CHECK_FAILS(check("soft", "in"), 2, "holds the input");
  CHECK_FAILS(check("in", "new", "./dangling"), 2, "the same file");
  CHECK_FAILS(check("in", "out", "out/rejects"), 2, "lies inside -o");
  CHECK_FAILS(check("in", "new/", "new/rejects"), 2, "lies inside -o");

  const File appended = File::open(folder.path("hard"), O_WRONLY | O_APPEND, "hard");
  CHECK_FAILS(check("in", fmt::format("/dev/fd/{}", appended.descriptor()).c_str()), 2, "is also");
  CHECK_FAILS(check_paths({}, {}, {{"-o", ""}, {"--report", "/dev/stdout"}}), 2, "the same file");
  CHECK_NOTHROW(check_paths({}, {}, {{"-o", ""}, {"--report", "/dev/stderr"}}));
}
