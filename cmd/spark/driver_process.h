#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "cmd/session/settings.h"
#include "cmd/spark/channel.h"
#include "core/system/signals.h"

namespace mrclean::spark {

// spark-submit, running driver/driver.py. It has a session of its own, so that Ctrl-C reaches only
// this process, which then stops it in good order.
class DriverProcess {
 public:
  // Waits until the driver has connected.
  explicit DriverProcess(const Settings& settings);
  DriverProcess(const DriverProcess&) = delete;
  DriverProcess& operator=(const DriverProcess&) = delete;
  ~DriverProcess() { stop(); }

  Channel& channel() { return *channel_; }
  // Cancels whatever runs, and waits for the end. A signal's thread may call it too.
  void stop();
  // The error for a driver that has ended unasked, with the last telling lines of its log.
  Error early_exit_error();

 private:
  void start(const Settings& settings, const std::string& address);
  File await_connection(const File& listener);
  bool has_ended();

  File log_;           // closed if the log goes to standard error
  pid_t process_ = 0;  // 0 once it has ended
  std::optional<Channel> channel_;
  OnFatalSignal on_signal_{[this] { stop(); }};
};

}  // namespace mrclean::spark
