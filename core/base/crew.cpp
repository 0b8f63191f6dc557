#include "core/base/crew.h"

#include <pthread.h>
#include <sched.h>

#include <chrono>
#include <system_error>
#include <thread>
#include <vector>

namespace mrclean {
namespace {

// Moves a new thread to the next allowed core after `core`, and frees it again. Some kernels would
// leave it on its parent's core for as long as a short job takes.
void start_on_next_core(std::jthread& thread, int& core) {
  cpu_set_t allowed;
  if (core < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  do {
    core = (core + 1) % CPU_SETSIZE;
  } while (!CPU_ISSET(core, &allowed));
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(core, &one);
  pthread_setaffinity_np(thread.native_handle(), sizeof one, &one);
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

}  // namespace

void Crew::run(const std::function<void(size_t)>& work) {
  const auto guarded = [&](size_t worker) {
    try {
      work(worker);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failed_.exchange(true)) failure_ = std::current_exception();
      changed_.notify_all();
    }
  };
  std::vector<std::jthread> threads;
  int core = sched_getcpu();
  for (size_t worker = 1; worker < size_; ++worker) {
    try {
      start_on_next_core(threads.emplace_back(guarded, worker), core);
    } catch (const std::system_error&) {
      break;
    }
  }
  guarded(0);
  threads.clear();
  if (failure_) std::rethrow_exception(failure_);
}

void Crew::for_each_worker(const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  run([&](size_t /*worker*/) {
    for (size_t index = next++; index < size_; index = next++) work(index);
  });
}

void Crew::wait_until(const std::function<bool()>& ready) {
  const auto over = [&] { return failed_ || ready(); };
  if (!over()) {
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

void Crew::notify() {
  if (sleepers_ == 0) return;
  const std::lock_guard lock(mutex_);
  changed_.notify_all();
}

}  // namespace mrclean
