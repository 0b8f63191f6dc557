#include "core/system/cpu_shares.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <ctime>
#include <utility>

namespace mrclean {
namespace {

constexpr int64_t nanoseconds_per_second = 1'000'000'000;
constexpr size_t kinds_of_work = static_cast<size_t>(Work::waiting) + 1;

std::array<std::atomic<int64_t>, kinds_of_work> nanoseconds_spent{};
thread_local Work present_work = Work::parallel;
thread_local int64_t present_work_began = 0;

int64_t nanoseconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * nanoseconds_per_second + time.tv_nsec;
}

double spent_on(Work work) {
  return static_cast<double>(nanoseconds_spent[static_cast<size_t>(work)].load());
}

}  // namespace

void start_measuring_cpu() {
  WorkScope::is_measuring_ = true;
  present_work = Work::serial;
}

Work WorkScope::change_to(Work work) {
  if (work == present_work) return work;
  const int64_t now = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
  nanoseconds_spent[static_cast<size_t>(present_work)] += now - present_work_began;
  present_work_began = now;
  return std::exchange(present_work, work);
}

CpuShares cpu_shares() {
  const WorkScope ends_serial_work(Work::parallel);
  const auto all = static_cast<double>(nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID));
  const double working = std::max(1.0, all - spent_on(Work::waiting));
  return {working / nanoseconds_per_second, spent_on(Work::serial) / working,
          spent_on(Work::writing) / working, spent_on(Work::streaming) / working};
}

}  // namespace mrclean
