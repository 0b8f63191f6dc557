#pragma once

#include <functional>

namespace mrclean {

// Call once, at the top of main. From then on SIGINT, SIGTERM, SIGHUP and a closed output pipe
// remove all that is staged, and the process dies by that signal.
void handle_signals();

// Says that the work is done. A signal then leaves the process a moment to end by itself, and
// otherwise ends it with status 0. Call it within a HoldSignals.
void outlive_signals();

// Runs every OnFatalSignal action, and ends the process by `signal`.
[[noreturn]] void die_by(int signal);

// While it lives, a fatal signal waits, so its actions never meet a step that is half done. If one
// has already come, the process dies here instead. It is one lock for all threads, and it nests.
class HoldSignals {
 public:
  HoldSignals();
  HoldSignals(const HoldSignals&) = delete;
  HoldSignals& operator=(const HoldSignals&) = delete;
  ~HoldSignals();
};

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
