#pragma once

#include <cstdint>
#include <optional>

// Measures how much of a run's CPU time could not be shared among threads, which bounds the gain
// from more cores. Each thread is doing one kind of work at any time, and reads its own CPU clock
// whenever that kind changes. Until start_measuring_cpu(), no clock is read.
namespace mrclean {

enum class Work : uint8_t {
  parallel,
  serial,     // one thread at a time may do it
  writing,    // the kernel takes one write at a time for a file
  streaming,  // one thread at a time reads or unpacks a stream
  waiting,    // spinning, which is no work at all
};

// Call it on the main thread, before there are others. All that it has done so far was serial.
void start_measuring_cpu();

// The calling thread does that kind of work for as long as it lives. Scopes may nest.
class WorkScope {
 public:
  explicit WorkScope(Work work) {
    if (is_measuring_) outer_ = change_to(work);
  }
  ~WorkScope() {
    if (outer_) change_to(*outer_);
  }
  WorkScope(const WorkScope&) = delete;
  WorkScope& operator=(const WorkScope&) = delete;

 private:
  friend void start_measuring_cpu();
  // Returns the kind of work that the thread was doing until now.
  static Work change_to(Work work);

  static inline bool is_measuring_ = false;
  std::optional<Work> outer_;
};

// The shares are of the process's CPU time less its waiting, from 0 to 1.
struct CpuShares {
  double seconds;
  double serial;
  double writing;
  double streaming;
};

// Measures from the start of the process. Call it on the main thread, once the others have ended.
CpuShares cpu_shares();

}  // namespace mrclean
