#include "core/input/survey.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <future>
#include <mutex>
#include <vector>

namespace mrclean {
namespace {

using Enough = std::function<bool(std::string_view)>;
using Visit = std::function<void(size_t, const Head&)>;

// A decompressor's window or a workbook's strings may take much of the memory, so only one such
// input is open at a time.
bool may_be_heavy(const Input& input) {
  constexpr auto endings = std::to_array<std::string_view>({".zst", ".xz", ".bz2", ".xlsx"});
  return std::ranges::any_of(endings, [&](auto ending) { return input.name.ends_with(ending); });
}

void survey_files(InputSet& inputs, std::span<const size_t> files, const Enough& enough,
                  const Visit& visit) {
  constexpr size_t files_per_thread = 16;
  ReadSettings settings = inputs.settings();
  settings.spill_folder.clear();
  settings.threads = 1;
  ThreadPool pool(std::min(inputs.thread_count(), 1 + files.size() / files_per_thread));
  std::atomic<size_t> next = 0;
  std::mutex heavy;
  std::vector<std::exception_ptr> failures(files.size());
  pool.run([&](size_t /*worker*/) {
    while (!pool.failed()) {
      const size_t turn = next.fetch_add(1);
      if (turn >= files.size()) return;
      const Input& input = inputs.list()[files[turn]];
      std::unique_lock lock(heavy, std::defer_lock);
      if (may_be_heavy(input)) lock.lock();
      try {
        InputReader reader(input, settings, pool);
        visit(files[turn], reader.head(enough));
      } catch (const Error& error) {
        if (error.status() == ExitStatus::failure) failures[turn] = std::current_exception();
      }
    }
  });
  // A file that could not be read must end the run here. The job's own try at it might work, and
  // the job would then lack that file's columns.
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

// One program may be feeding several pipes in turn, and then cannot begin this one until the
// earlier ones have been read. So while its head is slow to come, they are read into temporary
// files.
Head await_head(InputSet& inputs, size_t pipe, std::span<const size_t> earlier_pipes,
                const Enough& enough) {
  constexpr std::chrono::milliseconds patience{250};
  if (earlier_pipes.empty()) return inputs.reader(pipe).head(enough);
  std::future<Head> head =
      std::async(std::launch::async, [&] { return inputs.reader(pipe).head(enough); });
  const auto has_come = [&](std::chrono::milliseconds wait) {
    return head.wait_for(wait) == std::future_status::ready;
  };
  if (has_come(patience)) return head.get();
  for (const size_t earlier : earlier_pipes) {
    try {
      while (!has_come({}) && inputs.reader(earlier).read_ahead()) {
      }
    } catch (const Error&) {
      // Its feeder must not be left waiting, or this pipe would never come.
      inputs.close(earlier);
      throw;
    }
  }
  return head.get();
}

}  // namespace

void survey_heads(InputSet& inputs, std::span<const size_t> indexes, const Enough& enough,
                  const Visit& visit) {
  const std::vector<Input>& list = inputs.list();
  std::vector<size_t> files;
  std::vector<size_t> pipes;
  for (size_t index = 0; index < list.size(); ++index) {
    const bool is_wanted = std::ranges::binary_search(indexes, index);
    if (list[index].can_reopen()) {
      if (is_wanted) files.push_back(index);
      continue;
    }
    // To read a pipe that is named twice would take text from its first reader.
    const auto is_same = [&](size_t pipe) { return list[pipe].name == list[index].name; };
    if (std::ranges::any_of(pipes, is_same)) continue;
    if (is_wanted) visit(index, await_head(inputs, index, pipes, enough));
    pipes.push_back(index);
  }
  survey_files(inputs, files, enough, visit);
}

}  // namespace mrclean
