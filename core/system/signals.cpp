// A signal's handler only notes the signal and wakes a waiting thread. That thread takes the lock
// which HoldSignals holds, runs the clean-up actions, and raises the signal again to end the
// process. So the actions may be ordinary code, and never see a file operation half done.

#include "core/system/signals.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <cassert>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <mutex>
#include <ranges>
#include <thread>
#include <utility>
#include <vector>

namespace mrclean {
namespace {

// How long a run whose work is done may take to end by itself after a signal.
constexpr std::chrono::seconds grace_period(2);
// It is small, since it counts against ulimit -v.
constexpr size_t waiting_thread_stack = size_t{512} << 10;
// A shell reports a death by signal N as this status plus N.
constexpr int signal_status_base = 128;

std::atomic<int> received = 0;
std::atomic<bool> is_done = false;
sem_t wake_up;

std::recursive_mutex hold_mutex;
int hold_depth = 0;

// Guarded by hold_mutex. Never destroyed, as a signal may come during exit.
std::vector<const std::function<void()>*>& actions() {
  static auto* list = new std::vector<const std::function<void()>*>;
  return *list;
}

void note_signal(int signal) {
  const int interrupted_errno = errno;
  received = signal;
  sem_post(&wake_up);
  errno = interrupted_errno;
}

void die_if_signalled() {
  const std::lock_guard lock(hold_mutex);
  if (received != 0 && !is_done) die_by(received);
}

void* await_signal(void* /*unused*/) {
  for (;;) {
    if (sem_wait(&wake_up) != 0) continue;
    die_if_signalled();
    std::this_thread::sleep_for(grace_period);
    die_by(received);
  }
}

bool start_waiting_thread() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, waiting_thread_stack);
  pthread_t thread{};
  const bool started = pthread_create(&thread, &attributes, await_signal, nullptr) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

bool is_ignored(int signal) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

}  // namespace

void handle_signals() {
  // With an empty handler, the write that raised the signal fails with an error instead. Unlike
  // SIG_IGN, a handler is not passed on to children.
  for (const int signal : {SIGPIPE, SIGXFSZ}) set_handler(signal, [](int) {});

  sem_init(&wake_up, 0, 0);
  if (!start_waiting_thread()) return;  // then the next run clears what a signal leaves
  std::atexit(die_if_signalled);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (!is_ignored(signal)) set_handler(signal, note_signal);
  }
}

void outlive_signals() {
  assert(hold_depth > 0);
  is_done = true;
}

void die_by(int signal) {
  hold_mutex.lock();  // for good: no other thread may stage or publish anything more
  ++hold_depth;
  const auto pending = std::exchange(actions(), {});
  for (const auto* action : pending | std::views::reverse) {
    try {
      (*action)();
    } catch (const std::exception&) {
      continue;  // the remaining actions matter more than this one's failure
    }
  }
  if (is_done && signal != SIGPIPE) _exit(0);
  set_handler(signal, SIG_DFL);
  raise(signal);
  // The process is still here if the signal is blocked, or if it is a container's first.
  _exit(signal_status_base + signal);
}

HoldSignals::HoldSignals() {
  hold_mutex.lock();
  ++hold_depth;
  // Ctrl-C also ends the program that feeds this one. Its cut output must not be published.
  if (hold_depth == 1) die_if_signalled();
}

HoldSignals::~HoldSignals() {
  --hold_depth;
  hold_mutex.unlock();
}

OnFatalSignal::OnFatalSignal(std::function<void()> action) : action_(std::move(action)) {
  const HoldSignals hold;
  actions().push_back(&action_);
}

OnFatalSignal::~OnFatalSignal() {
  const HoldSignals hold;
  std::erase(actions(), &action_);
}

}  // namespace mrclean
