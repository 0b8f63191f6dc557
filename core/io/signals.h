#pragma once

#include <functional>

namespace mrclean {

// Call once, at the top of main. From then on SIGINT, SIGTERM, SIGHUP and a closed output pipe
// remove all that is staged, and the process dies by that signal.
void handle_signals();

// While it lives, `action` runs before the process dies by a signal; the newest runs first. It
// runs on an ordinary thread while the others go on, and must not use an Output.
class OnFatalSignal {
 public:
  explicit OnFatalSignal(std::function<void()> action);
  OnFatalSignal(const OnFatalSignal&) = delete;
  OnFatalSignal& operator=(const OnFatalSignal&) = delete;
  ~OnFatalSignal();

 private:
  std::function<void()> action_;
};

}  // namespace mrclean
