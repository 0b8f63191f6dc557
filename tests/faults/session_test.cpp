// Fails each file operation of a whole run in turn.

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <map>

#include "cmd/command_line.h"
#include "cmd/session/session.h"
#include "tests/faults/faulty_file_system.h"
#include "tests/support/temp_folder.h"
#include "tests/support/thrown_by.h"

using namespace mrclean;

namespace {

// A job that replaces its own older output. In `options`, @ stands for the scene's folder.
class Scene {
 public:
  Scene(const std::string& options, size_t rows, uint64_t memory) : memory_(memory) {
    spdlog::set_level(spdlog::level::off);
    std::string text = "key,n,text\n";
    for (size_t n = 0; n < rows; ++n)
      text += fmt::format("{},{},{:0100}\n", n % 5, n * 7 % rows, n);
    text += "ragged\n";
    const auto packed = open_output(inputs_.path("packed.csv.gz"), false);
    packed->write("key,n,text\n4,1,packed\n");
    packed->finish();
    packed->publish();
    words_ = split(options, ' ');
    for (std::string& word : words_) {
      if (word.starts_with('@')) word = outputs_.path(word.substr(1));
    }
    words_.insert(words_.end(), {inputs_.write("plain.csv", text), inputs_.path("packed.csv.gz"),
                                 "--tmp-dir", spills_.path()});
  }

  // Fails every `stride`-th call of each kind, and returns how many of them were on spill files.
  size_t fail_each(std::initializer_list<Call> calls, long stride = 1) {
    REQUIRE(run(0) == "nothing");
    new_files_ = outputs_.tree();
    size_t faults = 0;
    for (const Call call : calls) {
      long nth = 0;
      for (; fail_one(call, nth); nth += stride) ++faults;
      CHECK_MESSAGE(nth > 0, "no call of kind ", call);
    }
    fmt::print("{} faults injected, {} of them in spill files\n", faults, spill_faults_);
    return spill_faults_;
  }

 private:
  // Leaves out the keys up to `skipped_key`, so that two runs can differ in every output.
  std::string run(int skipped_key, Call call = Call::open, long nth = -1) {
    std::vector<std::string> words = words_;
    words.insert(words.end(), {"--where", fmt::format("key > {}", skipped_key)});
    CommandLine line(find_command("run"));
    line.parse(words);
    Settings settings = line.settings();
    settings.memory = memory_;
    FaultyFileSystem faulty(call, nth);
    const ScopedFileSystem installed(faulty);
    std::string thrown = thrown_by([&] { run_session(line.command(), settings); });
    victim_ = faulty.victim();
    return thrown;
  }

  // What a message must say to name the file that failed, which may be in a hidden stage.
  std::string name_of_victim() const {
    if (victim_.starts_with(spills_.path())) return spills_.path();
    for (const std::string& name : outputs_.names()) {
      if (victim_.starts_with(outputs_.path('.' + name)) ||
          victim_.starts_with(outputs_.path(name))) {
        return outputs_.path(name);
      }
    }
    return victim_;
  }

  bool fail_one(Call call, long nth) {
    if (outputs_.tree() != old_files_) REQUIRE(run(1) == "nothing");
    old_files_ = outputs_.tree();
    const std::string thrown = run(0, call, nth);
    const auto files = outputs_.tree();
    INFO("call ", nth, " of kind ", call, " on ", victim_, ": ", thrown);
    if (victim_.empty()) {
      CHECK((thrown == "nothing" && files == new_files_));
      return false;
    }
    CHECK(thrown.starts_with("1: "));
    CHECK(thrown.find(name_of_victim()) != thrown.npos);
    CHECK(spills_.names().empty());
    CHECK(files.size() == old_files_.size());
    for (const auto& [name, bytes] : old_files_) {
      // The rejects and the report are published just before the output.
      const bool may_be_new = !name.starts_with("out") &&
                              (call == Call::rename || call == Call::sync || call == Call::open);
      CHECK_MESSAGE(
          (files.at(name) == bytes || (may_be_new && files.at(name) == new_files_.at(name))), name);
    }
    spill_faults_ += victim_.starts_with(spills_.path()) ? 1 : 0;
    return true;
  }

  TempFolder inputs_;
  TempFolder outputs_;
  TempFolder spills_;
  uint64_t memory_;
  std::vector<std::string> words_;
  std::map<std::string, std::string> old_files_;
  std::map<std::string, std::string> new_files_;
  std::string victim_;
  size_t spill_faults_ = 0;
};

const auto all_calls = {Call::open, Call::read, Call::write, Call::close, Call::sync, Call::rename};

}  // namespace

TEST_CASE("a run that spills and splits") {
  Scene scene("--dedupe n --sort n --split-by key -o @out", 150, 16 << 10);
  CHECK(scene.fail_each(all_calls) > 100);
}

TEST_CASE("a run on several threads that writes a file, the rejects and the report") {
  Scene scene("-j4 -o @out.csv.gz --rejects @lost --report @report --sync", 8000, 64 << 20);
  CHECK(scene.fail_each(all_calls) == 0);
}

TEST_CASE("a run that spills on several threads") {
  Scene scene("-j2 --sort n --split-by key -o @out", 40'000, 4 << 20);
  CHECK(scene.fail_each({Call::read, Call::write}, 5) > 5);
}

TEST_CASE("a run that writes compressed partitions") {
  Scene scene("--set k=key%2 --partition-by k,key --to csv.gz -o @out", 50, 16 << 20);
  CHECK(scene.fail_each(all_calls) == 0);
}
