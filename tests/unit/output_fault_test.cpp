// Whatever fails, and wherever the process is stopped, the output is whole: the old or the new.

#include <doctest/doctest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <map>

#include "core/output/output.h"
#include "core/system/file.h"
#include "core/system/file_system.h"
#include "core/system/signals.h"
#include "tests/support/temp_folder.h"
#include "tests/support/thrown_by.h"

using namespace mrclean;
namespace fs = std::filesystem;

namespace {

// Its Nth call fails, or raises a signal.
class Faulty : public FileSystem {
 public:
  Faulty(int nth, int signal, bool can_exchange, bool can_link)
      : left_(nth), signal_(signal), can_exchange_(can_exchange), can_link_(can_link) {}
  bool struck() const { return left_ < 0; }

 private:
  int open(const std::string& path, int flags, mode_t mode) override {
    return strike() ? -1 : FileSystem::open(path, flags, mode);
  }
  ssize_t pread(int descriptor, char* out, size_t size, off_t offset) override {
    return strike() ? -1 : FileSystem::pread(descriptor, out, size, offset);
  }
  ssize_t write(int descriptor, const char* bytes, size_t size) override {
    return strike() ? -1 : FileSystem::write(descriptor, bytes, size);
  }
  ssize_t pwrite(int descriptor, const char* bytes, size_t size, off_t offset) override {
    return strike() ? -1 : FileSystem::pwrite(descriptor, bytes, size, offset);
  }
  int close(int descriptor) override { return FileSystem::close(descriptor) | (strike() ? -1 : 0); }
  int sync(int /*descriptor*/) override { return strike() ? -1 : 0; }
  int chmod(int descriptor, mode_t mode) override {
    return strike() ? -1 : FileSystem::chmod(descriptor, mode);
  }
  int mkdir(const std::string& path, mode_t mode) override {
    return strike() ? -1 : FileSystem::mkdir(path, mode);
  }
  int remove(const std::string& path) override { return strike() ? -1 : FileSystem::remove(path); }
  // A failed link is made up for by a copy, so only a signal strikes here.
  int link(const std::string& from, const std::string& to) override {
    if (signal_ != 0) strike();
    errno = EPERM;
    return can_link_ ? FileSystem::link(from, to) : -1;
  }
  int rename(const std::string& from, const std::string& to, unsigned flags) override {
    if (strike()) return -1;
    if (flags == 0 || can_exchange_) return FileSystem::rename(from, to, flags);
    errno = EINVAL;
    return -1;
  }

  bool strike() {
    if (left_-- != 0) return false;
    if (signal_ != 0) raise(signal_);
    errno = EIO;
    return signal_ == 0;
  }

  int left_;
  int signal_;
  bool can_exchange_;
  bool can_link_;
};

using Tree = std::map<std::string, std::string>;

Tree tree_of(const TempFolder& folder, bool with_stages = true) {
  Tree tree = folder.tree();
  std::erase_if(tree, [&](const auto& entry) {
    return !with_stages && entry.first.find(".mrclean-") != std::string::npos;
  });
  return tree;
}

enum class Shape : uint8_t { file, flat, nested, nested_update };

struct Scene {
  Shape shape;
  bool replaces;
  bool can_exchange;
  bool can_link = true;

  void run(const TempFolder& folder, const std::string& age) const {
    const std::string path = folder.path("out");
    OutputLayout layout;
    if (shape >= Shape::nested) layout.partition_columns = {"a", "b"};
    if (shape == Shape::nested_update) layout.old_files = OldFiles::kept;
    const auto output =
        shape == Shape::file ? open_output(path, true) : open_folder_output(path, layout, true);
    // A nested key begins with the size of its first value.
    for (const std::string& key : {"\3" + age + "x", "\4both" + age, std::string("\4bothx")}) {
      output->begin_part(key);
      output->write(age);
    }
    output->finish();
    output->publish();
  }

  // The tree before the run under test.
  Tree prepare(const TempFolder& folder) const {
    if (replaces) run(folder, "old");
    return tree_of(folder);
  }

  Tree result() const {
    const TempFolder folder;
    if (shape == Shape::nested_update) prepare(folder);
    run(folder, "new");
    return tree_of(folder);
  }
};

constexpr auto scenes = std::to_array<Scene>({
    {Shape::file, false, true},
    {Shape::file, true, true},
    {Shape::flat, false, true},
    {Shape::flat, true, true},
    {Shape::flat, true, false},
    {Shape::nested, false, true},
    {Shape::nested, true, true},
    {Shape::nested, true, false},
    {Shape::nested_update, true, true},
    {Shape::nested_update, true, false},
    {Shape::nested_update, true, true, false},
});

// Returns the signal that ended the child, or 0 if `body` returned.
int in_child(const std::function<void()>& body) {
  const pid_t child = fork();
  if (child == 0) {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_DFL);
    _exit(thrown_by(body) == "nothing" ? 0 : 1);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  if (WIFSIGNALED(status)) return WTERMSIG(status);
  REQUIRE(WEXITSTATUS(status) == 0);
  return 0;
}

// Returns whether the run got as far as its Nth call.
bool run_and_stop(const Scene& scene, const TempFolder& folder, int nth, int signal) {
  const int ended_by = in_child([&] {
    handle_signals();
    Faulty faulty(nth, signal, scene.can_exchange, scene.can_link);
    const ScopedFileSystem scope(faulty);
    scene.run(folder, "new");
  });
  REQUIRE((ended_by == signal || (ended_by == 0 && nth > 5)));
  return ended_by == signal;
}

}  // namespace

TEST_CASE("any one failed call leaves the old output and nothing else") {
  for (const Scene& scene : scenes) {
    for (int nth = 0;; ++nth) {
      const TempFolder folder;
      const Tree before = scene.prepare(folder);
      Faulty faulty(nth, 0, scene.can_exchange, scene.can_link);
      const ScopedFileSystem scope(faulty);
      const std::string thrown = thrown_by([&] { scene.run(folder, "new"); });
      INFO(thrown);
      if (!faulty.struck()) {
        REQUIRE(nth > 5);
        REQUIRE(thrown == "nothing");
        break;
      }
      REQUIRE(thrown.find(folder.path("out")) != std::string::npos);
      REQUIRE(thrown.find(".mrclean-") == std::string::npos);
      REQUIRE(tree_of(folder) == before);
    }
  }
}

TEST_CASE("a fatal signal at any call leaves a whole output and nothing else") {
  for (const Scene& scene : scenes) {
    const Tree result = scene.result();
    for (int nth = 0;; ++nth) {
      const TempFolder folder;
      const Tree before = scene.prepare(folder);
      const int signal = std::array{SIGINT, SIGTERM, SIGHUP}[nth % 3];
      if (!run_and_stop(scene, folder, nth, signal)) break;
      REQUIRE((tree_of(folder) == before || tree_of(folder) == result));
    }
  }
}

TEST_CASE("the next run clears what SIGKILL leaves at any call") {
  for (const Scene& scene : scenes) {
    const Tree result = scene.result();
    for (int nth = 0;; ++nth) {
      const TempFolder folder;
      const Tree before = scene.prepare(folder);
      if (!run_and_stop(scene, folder, nth, SIGKILL)) break;
      const Tree visible = tree_of(folder, false);
      if (scene.can_exchange) REQUIRE((visible == before || visible == result));
      scene.run(folder, "new");
      REQUIRE(tree_of(folder) == result);
    }
  }
}

TEST_CASE("a user's own hidden things are not taken for stages") {
  const TempFolder folder;
  for (const char* name : {".out.mrclean-backup/a", ".out.mrclean-0123456789ab", "mine/a"}) {
    folder.write(name, "mine");
  }
  fs::create_symlink("mine", folder.path(".out.mrclean-ba9876543210"));
  const Tree before = tree_of(folder);
  open_output(folder.path("out"), false);
  CHECK(tree_of(folder) == before);
}

TEST_CASE("a closed pipe runs the actions, clears the stages and ends the process") {
  const TempFolder folder;
  CHECK(in_child([&] {
          std::signal(SIGPIPE, SIG_IGN);
          handle_signals();
          const auto staged = open_output(folder.path("rejects"), false);
          const OnFatalSignal action([&] { folder.write("ran", ""); });
          std::array<int, 2> ends{};
          if (pipe(ends.data()) != 0) return;
          close(ends[0]);
          File(ends[1], "pipe").write("x");
        }) == SIGPIPE);
  CHECK(folder.names() == std::vector<std::string>{"ran"});
}

TEST_CASE("a signal ends a process that is only waiting, unless it came ignored") {
  CHECK(in_child([] {
          std::signal(SIGHUP, SIG_IGN);
          handle_signals();
          raise(SIGHUP);
          { const HoldSignals would_die_here; }
          kill(getpid(), SIGTERM);
          for (;;) pause();
        }) == SIGTERM);
}

TEST_CASE("a limit on file size is an error, not a signal") {
  const TempFolder folder;
  in_child([&] {
    handle_signals();
    const rlimit small{200, 200};
    setrlimit(RLIMIT_FSIZE, &small);
    folder.write("thrown", thrown_by([&] {
                             File::temporary(folder.path()).write(std::string(300, 'x'));
                           }).substr(0, 15));
  });
  CHECK(folder.read("thrown") == "1: cannot write");
}
