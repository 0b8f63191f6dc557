// Holds one write of a whole run, to see that others go on meanwhile.

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

#include "cmd/command_line.h"
#include "cmd/session/session.h"
#include "core/system/file_system.h"
#include "tests/support/temp_folder.h"

using namespace mrclean;

namespace {

// The first write waits until one to another file has begun. The deadline only ends a failing test.
class HoldingFileSystem final : public FileSystem {
 public:
  // Ask once all threads are done.
  bool was_overtaken() const { return was_overtaken_; }

 private:
  ssize_t pwrite(int descriptor, const char* bytes, size_t size, off_t offset) override {
    hold_if_first(descriptor);
    return FileSystem::pwrite(descriptor, bytes, size, offset);
  }

  void hold_if_first(int descriptor) {
    std::unique_lock lock(mutex_);
    if (held_) {
      if (descriptor != *held_) has_other_begun_ = true;
      changed_.notify_all();
      return;
    }
    held_ = descriptor;
    was_overtaken_ =
        changed_.wait_for(lock, std::chrono::minutes(1), [&] { return has_other_begun_; });
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<int> held_;
  bool has_other_begun_ = false;
  bool was_overtaken_ = false;
};

}  // namespace

TEST_CASE("after a sort, a slow write to one file does not hold up those to others") {
  constexpr size_t rows = 80'000;
  constexpr size_t keys = 40;
  spdlog::set_level(spdlog::level::off);
  const TempFolder folder;
  std::string text = "key,n,text\n";
  for (size_t n = 0; n < rows; ++n) text += fmt::format("{},{},{:0100}\n", n % keys, n, n);
  const std::vector<std::string> words{folder.write("in.csv", text),
                                       "--sort",
                                       "n:desc",
                                       "--split-by",
                                       "key",
                                       "-j4",
                                       "-o",
                                       folder.path("out")};
  CommandLine line(find_command("run"));
  line.parse(words);

  HoldingFileSystem holding;
  const ScopedFileSystem scope(holding);
  run_session(line.command(), line.settings());
  CHECK(holding.was_overtaken());
  CHECK(folder.names("out").size() == keys + 1);
}
