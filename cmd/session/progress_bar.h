#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "core/engine/engine.h"
#include "core/system/signals.h"

namespace mrclean {

// Shows a long job's progress on standard error, from a thread of its own, and erases it at the
// end.
class ProgressBar {
 public:
  // Whether a bar could be seen, and would get in the way of no other text.
  static bool has_terminal(bool output_is_standard, bool input_is_standard);

  // `progress` must outlive it. A phase is a stage of the job.
  ProgressBar(const Progress& progress, size_t phases);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

 private:
  void keep_drawing();
  std::string line(size_t phase, double seconds) const;
  void erase();

  const Progress& progress_;
  size_t phases_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopped_ = false;
  bool drawn_ = false;
  OnFatalSignal on_signal_;
  std::thread thread_;
};

}  // namespace mrclean
