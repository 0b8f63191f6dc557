#include "core/system/thread_pool.h"

#include <pthread.h>
#include <sched.h>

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
      if (!failed_.exchange(true)) failure_ = std::current_exception();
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
  threads.clear();
  if (failed_.exchange(false)) std::rethrow_exception(failure_);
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
    const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
    while (!over() && std::chrono::steady_clock::now() < patience) std::this_thread::yield();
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
  posted_.emplace(turn, std::move(action));
  run_posted();
}

void Sequencer::run_posted() {
  for (; const auto next = posted_.extract(turn_); ++turn_) next.mapped()();
  pool_.notify();
}

}  // namespace mrclean
