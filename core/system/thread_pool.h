#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <mutex>

#include "core/system/cpu_shares.h"

namespace mrclean {

// The threads of one job. When one of them fails, the others stop at their next wait.
class ThreadPool {
 public:
  // Thrown in the workers that were waiting. run() swallows it.
  struct Stopped {};

  explicit ThreadPool(size_t size) : size_(size) {}

  size_t size() const { return size_; }
  // Call it only before any state has been made for each worker.
  void shrink_to(size_t size) { size_ = size; }
  const std::atomic<bool>& failed() const { return failed_; }

  // Calls work(worker) on up to size() threads, this one included, and throws the first failure.
  // Workers must pull their work: the system may grant fewer threads.
  void run(const std::function<void(size_t)>& work);
  // Calls work(index) once for each index below size().
  void for_each_worker(const std::function<void(size_t)>& work);

  // `ready` may read only atomics, and whoever changes them must then call notify().
  void wait_until(const std::function<bool()>& ready);
  void notify();

 private:
  size_t size_;
  std::atomic<bool> failed_ = false;
  std::atomic<size_t> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::exception_ptr failure_;
};

// Lets workers through one at a time, in the order of their turns: 0, 1, 2...
class Sequencer {
 public:
  explicit Sequencer(ThreadPool& pool) : pool_(pool) {}

  // Waits until a turn has come. It lasts until in_turn() or post() ends it.
  void await(uint64_t turn) {
    pool_.wait_until([&] { return turn_ == turn; });
  }

  // Waits for a turn, runs the action, and ends the turn.
  template <typename Action>
  void in_turn(uint64_t turn, Action action) {
    await(turn);
    const WorkScope serial(Work::serial);
    action();
    const std::lock_guard lock(mutex_);
    ++turn_;
    run_posted();
  }
  // Has the action run in its turn, without waiting for that. If the turn has not yet come, the
  // worker that ends the turn before it runs the action.
  void post(uint64_t turn, std::function<void()> action);

 private:
  void run_posted();

  ThreadPool& pool_;
  std::mutex mutex_;
  std::map<uint64_t, std::function<void()>> posted_;
  std::atomic<uint64_t> turn_ = 0;
};

}  // namespace mrclean
