#include "core/system/thread_pool.h"

#include <cassert>
#include <chrono>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace mrclean {

void ThreadPool::run(const std::function<void(size_t)>& work) {
  const auto guarded = [&](size_t worker) {
    const WorkScope parallel(Work::parallel);
    try {
      work(worker);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failed_) failure_ = std::current_exception();
      failed_ = true;
      changed_.notify_all();
    }
  };
  std::vector<std::jthread> threads;
  for (size_t worker = 1; worker < size_; ++worker) {
    try {
      threads.emplace_back(guarded, worker);
    } catch (const std::system_error&) {
      break;
    }
  }
  guarded(0);
  threads.clear();  // which joins them
  if (!failed_) return;
  failed_ = false;
  std::rethrow_exception(failure_);
}

void ThreadPool::for_each_worker(const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  run([&](size_t /*worker*/) {
    for (size_t index = next++; index < size_; index = next++) work(index);
  });
}

void ThreadPool::wait_until(const std::function<bool()>& ready) {
  const auto over = [&] { return failed_ || ready(); };
  if (!over()) {
    const WorkScope waiting(Work::waiting);
    // Most waits are shorter than going to sleep and being woken.
    constexpr std::chrono::microseconds longest_spin(300);
    const auto deadline = std::chrono::steady_clock::now() + longest_spin;
    while (!over() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  }
  if (!over()) {
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, over);
    --sleepers_;
  }
  if (failed_) throw Stopped();
}

void ThreadPool::notify() {
  if (sleepers_ == 0) return;
  const std::lock_guard lock(mutex_);
  changed_.notify_all();
}

void Sequencer::post(uint64_t turn, std::function<void()> action) {
  const WorkScope serial(Work::serial);
  const std::lock_guard lock(mutex_);
  assert(turn >= turn_ && !posted_.contains(turn));
  posted_.emplace(turn, std::move(action));
  run_posted();
}

// The caller holds the mutex.
void Sequencer::run_posted() {
  while (const auto next = posted_.extract(turn_)) {
    const std::function<void()>& action = next.mapped();
    action();
    ++turn_;
  }
  pool_.notify();
}

}  // namespace mrclean
