#include <doctest/doctest.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <random>

#include "core/output/folder_list.h"
#include "core/output/output.h"
#include "core/output/staged_folder.h"
#include "core/system/file_system.h"
#include "tests/support/temp_folder.h"
#include "tests/support/thrown_by.h"

using namespace mrclean;
namespace fs = std::filesystem;
using Names = std::vector<std::string>;

namespace {

void write_file(const std::string& path, std::string_view text) {
  const auto output = open_output(path, false);
  output->write(text);
  output->finish();
  output->publish();
}

// Each key's file holds the key.
std::unique_ptr<Output> finished_folder(const std::string& path, const Names& keys) {
  auto output = open_folder_output(path, {".txt"}, false);
  for (const std::string& key : keys) {
    output->begin_part(key);
    output->write(key);
  }
  output->finish();
  return output;
}

void write_folder(const std::string& path, const Names& keys) {
  finished_folder(path, keys)->publish();
}

int mode_of(const std::string& path) { return static_cast<int>(fs::status(path).permissions()); }

}  // namespace

TEST_CASE("a file appears only when it is published") {
  const TempFolder folder;
  const std::string name(255, 'n');
  auto output = open_output(folder.write(name, "old"), false);
  output->write("new");
  output->finish();
  CHECK(folder.read(name) == "old");
  SUBCASE("published") {
    output->publish();
    CHECK(folder.read(name) == "new");
  }
  SUBCASE("abandoned") {
    output.reset();
    CHECK(folder.read(name) == "old");
  }
  CHECK(folder.names() == Names{name});
}

TEST_CASE("links are followed and permissions kept") {
  const TempFolder folder;
  chmod(folder.write("sub/real", "old").c_str(), 0604);
  fs::create_symlink("sub/real", folder.path("link"));
  fs::create_symlink("sub/new", folder.path("dangling"));
  write_file(folder.path("link"), "1");
  write_file(folder.path("dangling"), "2");
  CHECK(folder.read("sub/real") + folder.read("sub/new") == "12");
  CHECK(mode_of(folder.path("sub/real")) == 0604);
  CHECK(mode_of(folder.path("sub/new")) == mode_of(folder.write("plain", "")));

  fs::create_symlink("sub/out", folder.path("out"));
  write_folder(folder.path("out/"), {"a"});
  chmod(folder.path("out").c_str(), 0710);
  chmod(folder.path("out/a.txt").c_str(), 0600);
  write_folder(folder.path("out/."), {"a", "b"});
  CHECK(fs::is_symlink(folder.path("out")));
  CHECK(folder.read("sub/out/b.txt") == "b");
  CHECK(mode_of(folder.path("out")) == 0710);
  CHECK(mode_of(folder.path("out/a.txt")) == 0600);
}

TEST_CASE("descriptors and devices are written through") {
  const TempFolder folder;
  const File log(open(folder.write("log", "old ").c_str(), O_WRONLY | O_APPEND), "log");
  write_file(fmt::format("/dev/fd/{}", log.descriptor()), "new ");
  write_folder(fmt::format("/proc/self/fd/{}", log.descriptor()), {"a", "b"});
  CHECK(folder.read("log") == "old new ab");
  CHECK_FAILS(write_file("/dev/full", "x"), 1, "/dev/full: No space");

  const File own = File::temporary(folder.path());
  CHECK_FAILS(write_file(fmt::format("/dev/fd/{}", own.descriptor()), "x"), 1, "Bad file");
}

TEST_CASE("a target of the wrong kind is refused on opening") {
  const TempFolder folder;
  const std::string file = folder.write("file", "");
  CHECK_FAILS(open_output(folder.path(), false), 2, "names a folder");
  CHECK_FAILS(open_output(folder.path("new/"), false), 2, "names a folder");
  CHECK_FAILS(open_folder_output(file, {""}, false), 2, "is a file");
  CHECK_FAILS(open_output(folder.path("a/b"), false), 1, "there is no folder");
  CHECK_FAILS(open_folder_output(folder.path("a/b"), {""}, false), 1, "there is no folder");
  CHECK_FAILS(open_output(file + "/b", false), 1, "Not a directory");
  CHECK(folder.names() == Names{"file"});
}

TEST_CASE("compressed output does not depend on how the writes are cut") {
  const TempFolder folder;
  std::mt19937 random(1);
  std::string text;
  while (text.size() < 700000) text += fmt::format("{}\n", random() % 5000);
  while (text.size() < 1400000) text += static_cast<char>(random());
  for (const std::string extension : {".zst", ".gz"}) {
    write_file(folder.path("whole" + extension), text);
    const auto output = open_output(folder.path("cut" + extension), false);
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view piece = rest.substr(0, random() % 9000);
      output->write(piece);
      rest.remove_prefix(piece.size());
    }
    output->finish();
    output->publish();
    CHECK((folder.read("cut" + extension) == folder.read("whole" + extension)));
  }
  REQUIRE(std::system(fmt::format("gzip -d '{}'", folder.path("cut.gz")).c_str()) == 0);
  CHECK((folder.read("cut") == text));
}

TEST_CASE("a rerun replaces a folder whole") {
  const TempFolder folder;
  write_folder(folder.path("out"), {"b", "a/c"});
  CHECK(folder.read("out/.mrclean") == "mrclean folder 1\na%2Fc.txt\nb.txt\n");
  fs::remove(folder.path("out/b.txt"));
  write_folder(folder.path("out"), {"z"});
  CHECK(folder.names("out") == Names{".mrclean", "z.txt"});
  write_folder(folder.path("out"), {});
  CHECK(folder.names("out") == Names{".mrclean"});
  CHECK(folder.names() == Names{"out"});
}

TEST_CASE("a folder that holds anything else is refused") {
  const TempFolder folder;
  const std::string out = folder.path("out");
  write_folder(out, {"a"});
  std::string words;
  SUBCASE("another file") { folder.write("out/.mine", ""), words = "holds '.mine'"; }
  SUBCASE("no list") { fs::remove(out + "/.mrclean"), words = "holds 'a.txt'"; }
  SUBCASE("a folder under a listed name") {
    fs::remove(out + "/a.txt");
    folder.write("out/a.txt/mine", ""), words = "holds 'a.txt'";
  }
  SUBCASE("a foreign list") { folder.write("out/.mrclean", "a.txt\n"), words = "not one that"; }
  SUBCASE("a newer list") { folder.write("out/.mrclean", "mrclean folder 3\n"), words = "newer"; }
  const Names before = folder.names("out");
  CHECK_FAILS(open_folder_output(out, {".txt"}, false), 2, words);
  CHECK(folder.names("out") == before);
  CHECK(folder.names() == Names{"out"});
}

TEST_CASE("a file that is put in the folder during the run is not deleted") {
  const TempFolder folder;
  SUBCASE("a new folder") {}
  SUBCASE("an old folder") { write_folder(folder.path("out"), {"a"}); }
  auto output = finished_folder(folder.path("out"), {"b"});
  folder.write("out/notes", "mine");
  CHECK_FAILS(output->publish(), 2, "holds 'notes'");
  output.reset();
  CHECK(folder.read("out/notes") == "mine");
}

TEST_CASE("the list holds any name that another process gives") {
  const TempFolder folder;
  const Names odd{"a\nb", "a\\nb", "\r", "\xFF", " "};
  StagedFolder staged(locate(folder.path("out")), {}, false);
  for (const std::string& name : odd) staged.adopt(folder.write("loose", ""), name);
  staged.finish();
  staged.publish();
  const FolderList list(folder.path("out"), "out");
  for (const std::string& name : odd) CHECK(list.has(name));
  CHECK_FALSE(list.has("a"));
}

TEST_CASE("of two live runs to one target, the last to publish wins") {
  const TempFolder folder;
  const auto first = finished_folder(folder.path("out"), {"first"});
  write_folder(folder.path("out"), {"second"});
  first->publish();
  CHECK(folder.names("out") == Names{".mrclean", "first.txt"});
  CHECK(folder.names() == Names{"out"});
}

TEST_CASE("the current folder is filled in place, by one run at a time") {
  const TempFolder folder;
  const fs::path home = fs::current_path();
  fs::current_path(folder.path());
  CHECK_NOTHROW([&] {
    write_folder(".", {"a", "b"});
    const auto live = finished_folder(folder.path(), {"b", "c"});
    CHECK_FAILS(write_folder(".", {"d"}), 2, "another run");
    live->publish();
  }());
  CHECK(fs::exists("c.txt"));
  fs::current_path(home);
  CHECK(folder.names() == Names{".mrclean", "b.txt", "c.txt"});
  CHECK(folder.read(".mrclean") == "mrclean folder 1\nb.txt\nc.txt\n");
}

TEST_CASE("keys that a file system takes for one are both named") {
  struct IgnoringCase : FileSystem {
    int open(const std::string& path, int flags, mode_t mode) override {
      std::string folded = path;
      char& initial = folded[folded.rfind('/') + 1];
      initial = to_lower(initial);
      return FileSystem::open(folded, flags, mode);
    }
  } ignoring_case;
  const TempFolder folder;
  const ScopedFileSystem scope(ignoring_case);
  CHECK_FAILS(write_folder(folder.path("out"), {"Oslo", "Paris", "Rome", "paris"}), 1,
              folder.path("out/Paris.txt and ") + folder.path("out/paris.txt"));
  CHECK(folder.names().empty());
}

TEST_CASE("many keys need few descriptors") {
  const TempFolder folder;
  Names keys;
  for (int key = 0; key < 300; ++key) keys.push_back(std::to_string(key));
  rlimit before{};
  getrlimit(RLIMIT_NOFILE, &before);
  const rlimit few{32, before.rlim_max};
  setrlimit(RLIMIT_NOFILE, &few);
  CHECK_NOTHROW(write_folder(folder.path("out"), keys));
  CHECK_NOTHROW(write_folder(folder.path("out"), keys));
  setrlimit(RLIMIT_NOFILE, &before);
  CHECK(folder.names("out").size() == keys.size() + 1);
}

TEST_CASE("reserved writes may be made in any order") {
  const TempFolder folder;
  const auto file = open_output(folder.path("file"), false);
  const auto parts = open_folder_output(folder.path("parts"), {".txt"}, false);
  const std::string large(300'000, 'x');
  std::vector<PendingWrite> writes;
  for (const char* key : {"a", "b"}) {
    parts->begin_part(key);
    for (const std::string_view text : {std::string_view(key), {large}, {"."}}) {
      writes.push_back(file->reserve(text));
      writes.push_back(parts->reserve(text));
    }
  }
  parts->begin_part("empty");
  for (; !writes.empty(); writes.pop_back()) writes.back()();
  for (Output* output : {file.get(), parts.get()}) {
    output->finish();
    output->publish();
  }
  CHECK(folder.read("file") == "a" + large + ".b" + large + ".");
  CHECK(folder.read("parts/a.txt") == "a" + large + ".");
  CHECK(folder.read("parts/b.txt") == "b" + large + ".");
  CHECK(fs::file_size(folder.path("parts/empty.txt")) == 0);
}
