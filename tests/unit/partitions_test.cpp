// Hive's folders: their names, and nested output that is replaced or updated.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <filesystem>

#include "core/base/hive_names.h"
#include "core/base/percent_escapes.h"
#include "core/output/output.h"
#include "core/system/file_system.h"
#include "tests/support/dice.h"
#include "tests/support/temp_folder.h"
#include "tests/support/thrown_by.h"

using namespace mrclean;
namespace fs = std::filesystem;
using Names = std::vector<std::string>;

namespace {

const OutputLayout by_day{".csv", "", {"day"}, OldFiles::removed_with_note};
const OutputLayout update_by_day{".csv", "", {"day"}, OldFiles::kept};

std::unique_ptr<Output> finished(const std::string& path, const OutputLayout& layout,
                                 const Names& keys, std::string_view text = "rows") {
  auto output = open_folder_output(path, layout, false);
  for (const std::string& key : keys) {
    output->begin_part(key);
    output->write(text);
  }
  output->finish();
  return output;
}

// Returns the note for the summary.
std::string write_parts(const std::string& path, const OutputLayout& layout, const Names& keys,
                        std::string_view text = "rows") {
  const auto output = finished(path, layout, keys, text);
  output->publish();
  return output->note();
}

struct WithoutExchange : FileSystem {
  int rename(const std::string& from, const std::string& to, unsigned flags) override {
    errno = EINVAL;
    return flags == 0 ? FileSystem::rename(from, to, flags) : -1;
  }
};

struct WithoutLinks : FileSystem {
  int link(const std::string& /*from*/, const std::string& /*to*/) override {
    errno = EPERM;
    return -1;
  }
};

// Runs `test` where folders can be swapped, where they cannot, and where files must be copied.
void on_each_file_system(const std::function<void(const TempFolder&)>& test) {
  FileSystem usual;
  WithoutExchange without_exchange;
  WithoutLinks without_links;
  for (FileSystem* each :
       std::initializer_list<FileSystem*>{&usual, &without_exchange, &without_links}) {
    const ScopedFileSystem scope(*each);
    test({});
  }
}

}  // namespace

TEST_CASE("a partition's name escapes what readers would take for something else") {
  CHECK(hive_folder_name("day", "2024-03-01") == "day=2024-03-01");
  CHECK(hive_folder_name("the city", "北京 a+b") == "the city=北京 a+b");
  CHECK(hive_folder_name("a=b", "../c=d%") == "a%3Db=..%2Fc%3Dd%25");
  CHECK(hive_folder_name("k", "") == "k=__HIVE_DEFAULT_PARTITION__");
  CHECK(hive_folder_name("k", "__HIVE_DEFAULT_PARTITION__") == "k=%5F_HIVE_DEFAULT_PARTITION__");
  CHECK(hive_folder_name("k", "Null") == "k=%4Eull");
  CHECK(hive_folder_name(".k", "a._COPYING_") == "%2Ek=a._COPYING%5F");
  CHECK(hive_folder_name("_k", "_") == "_k=_");
  CHECK_FALSE(parse_hive_folder("logs"));
  CHECK_FALSE(parse_hive_folder("=1"));
  CHECK(without_percent_escapes("%2f%zz%-1%4") == "/%zz%-1%4");
}

TEST_CASE("any partition's name reads back, and is one visible name") {
  const Names pieces{"/", ".", "%", "2F", "=", "\n", {"\0", 1}, "\xFF", "é", "null", " ", "_"};
  Dice dice(1);
  const auto random_text = [&](size_t least) {
    std::string text;
    for (size_t count = dice.between(least, 4); count > 0; --count) {
      text += pieces[dice.between(0, pieces.size() - 1)];
    }
    return text;
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string column = random_text(1);
    const std::string value = random_text(0);
    const std::string name = hive_folder_name(column, value);
    CAPTURE(name);
    REQUIRE(name.find('/') == name.npos);
    REQUIRE_FALSE(name.starts_with('.'));
    REQUIRE(printable(name) == name);
    const HivePartition read = parse_hive_folder(name).value_or(HivePartition());
    REQUIRE(read.column == column);
    REQUIRE(read.value == value);
  }
}

TEST_CASE("an update keeps the other keys' files, with their modes and times") {
  on_each_file_system([](const TempFolder& folder) {
    const std::string out = folder.path("out");
    CHECK(write_parts(out, update_by_day, {"1", "2"}, "old").empty());
    const std::string kept = out + "/day=1/part.csv";
    const auto long_ago = fs::last_write_time(kept) - std::chrono::hours(100);
    fs::last_write_time(kept, long_ago);
    fs::permissions(kept, fs::perms(0640));
    fs::permissions(out + "/day=1", fs::perms(0750));
    fs::permissions(out + "/day=2", fs::perms(0700));

    CHECK(write_parts(out, update_by_day, {"2", "3"}, "new") ==
          fmt::format("kept 1 of the 2 files that {} held", out));
    CHECK(folder.read("out/.mrclean") ==
          "mrclean folder 2\nday=1/part.csv\nday=2/part.csv\nday=3/part.csv\n");
    CHECK(folder.read("out/day=1/part.csv") == "old");
    CHECK(folder.read("out/day=2/part.csv") == "new");
    CHECK((fs::last_write_time(kept) == long_ago));
    CHECK(fs::status(kept).permissions() == fs::perms(0640));
    CHECK(fs::status(out + "/day=1").permissions() == fs::perms(0750));
    CHECK(fs::status(out + "/day=2").permissions() == fs::perms(0700));
    CHECK(folder.names() == Names{"out"});
  });
}

TEST_CASE("a rerun takes away the folders of other keys, and those that were emptied") {
  on_each_file_system([](const TempFolder& folder) {
    const std::string out = folder.path("out");
    write_parts(out, by_day, {"1", "2", "3"});
    fs::remove(out + "/day=3/part.csv");
    CHECK(write_parts(out, by_day, {"2"}).starts_with("removed 1 of the 2 files"));
    CHECK(folder.names("out") == Names{".mrclean", "day=2"});
    // An update would be refused here, so it is not advised.
    CHECK(write_parts(out, {".csv", "", {}, OldFiles::removed_with_note}, {"a"}) ==
          fmt::format("removed 1 of the 1 file that {} held", out));
    CHECK(folder.read("out/.mrclean") == "mrclean folder 1\na.csv\n");
    CHECK(folder.names("out") == Names{".mrclean", "a.csv"});
  });
}

TEST_CASE("an update keeps what another run has published meanwhile") {
  on_each_file_system([](const TempFolder& folder) {
    const std::string out = folder.path("out");
    const auto first = finished(out, update_by_day, {"1"});
    const auto second = finished(out, update_by_day, {"2"});
    second->publish();
    const auto third = finished(out, update_by_day, {"3"});
    first->publish();
    third->publish();
    CHECK(folder.names("out") == Names{".mrclean", "day=1", "day=2", "day=3"});
  });
}

TEST_CASE("a nested folder that holds anything else is refused") {
  const TempFolder folder;
  const std::string out = folder.path("out");
  write_parts(out, by_day, {"1"});
  std::string words;
  SUBCASE("a file") {
    folder.write("out/day=1/mine", "");
    words = "holds 'day=1/mine'";
  }
  SUBCASE("an empty folder") {
    fs::create_directory(out + "/day=2");
    words = "holds 'day=2'";
  }
  SUBCASE("a link under a listed name") {
    fs::rename(out + "/day=1", folder.path("elsewhere"));
    fs::create_symlink("../elsewhere", out + "/day=1");
    words = "holds 'day=1'";
  }
  const auto before = folder.tree();
  CHECK_FAILS(write_parts(out, by_day, {"1"}), 2, words);
  CHECK_FAILS(write_parts(out, update_by_day, {"1"}), 2, words);
  CHECK(folder.tree() == before);
}

TEST_CASE("a list that names a file outside its folder does that file no harm") {
  on_each_file_system([](const TempFolder& folder) {
    folder.write("mine.csv", "mine");
    folder.write("out/.mrclean", "mrclean folder 2\n../mine.csv\n");
    write_parts(folder.path("out"), update_by_day, {"1"});
    CHECK(folder.read("out/.mrclean") == "mrclean folder 2\nday=1/part.csv\n");
    CHECK(folder.read("mine.csv") == "mine");
  });
}

TEST_CASE("partitions that a file system takes for one are both named") {
  struct IgnoringCase : FileSystem {
    static std::string folded(std::string path) {
      if (const size_t at = path.rfind("=P"); at != path.npos) path[at + 1] = 'p';
      return path;
    }
    int open(const std::string& path, int flags, mode_t mode) override {
      return FileSystem::open(folded(path), flags, mode);
    }
    int mkdir(const std::string& path, mode_t mode) override {
      return FileSystem::mkdir(folded(path), mode);
    }
  } ignoring_case;
  const TempFolder folder;
  const ScopedFileSystem scope(ignoring_case);
  CHECK_FAILS(write_parts(folder.path("out"), by_day, {"Oslo", "Paris", "paris"}), 1,
              folder.path("out/day=Paris and ") + folder.path("out/day=paris"));
  CHECK(folder.names().empty());
}

TEST_CASE("compressed parts are whole streams, with the same bytes at any threads") {
  constexpr size_t block = size_t{512} << 10;
  Dice dice(2);
  std::string text;
  while (text.size() < 2 * block) text += fmt::format("{}\n", dice.between(0, 5000));
  while (text.size() < 4 * block) text += static_cast<char>(dice.between(0, 255));
  const std::vector<size_t> sizes{0, 1, 3 * block + 7, 900, block, block + 1, 70'000, 4 * block};

  for (const std::string compression : {".gz", ".zst"}) {
    const TempFolder folder;
    for (const size_t threads : {1, 2, 5}) {
      const auto output = open_folder_output(folder.path(std::to_string(threads)),
                                             {"", compression}, false, threads);
      for (const size_t size : sizes) {
        output->begin_part(std::to_string(size));
        output->write(std::string_view(text).substr(0, size));
      }
      output->finish();
      output->publish();
    }
    CHECK((folder.tree("1") == folder.tree("2")));
    CHECK((folder.tree("1") == folder.tree("5")));
    const char* unpack = compression == ".gz" ? "gzip" : "zstd";
    REQUIRE(std::system(fmt::format("{} -dq '{}'/*", unpack, folder.path("5")).c_str()) == 0);
    for (const size_t size : sizes) {
      CHECK((folder.read(fmt::format("5/{}", size)) == text.substr(0, size)));
    }
  }
}
