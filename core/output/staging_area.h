#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/system/file.h"
#include "core/system/signals.h"

namespace mrclean {

// A hidden, private folder in which new output is built and to which old output retires.
// It goes, with all that it holds, when this object does or on a fatal signal. Its lock tells
// later runs that it is not something left by SIGKILL. Create files in it under HoldSignals.
class StagingArea {
 public:
  // Makes `folder`/.`target`.mrclean-RANDOM. Errors speak of `name`.
  StagingArea(const std::string& folder, std::string_view target, const std::string& name);
  StagingArea(const StagingArea&) = delete;
  StagingArea& operator=(const StagingArea&) = delete;
  ~StagingArea();

  const std::string& path() const { return path_; }

  // Whether an entry of a folder has the name of one of `target`'s stages.
  static bool is_named_for(std::string_view entry, std::string_view target);
  // Removes, as far as it can, the stages of `target` in `folder` that no live run holds.
  static void clear_abandoned(const std::string& folder, std::string_view target);

 private:
  std::string path_;
  File lock_;
  std::optional<OnFatalSignal> on_signal_;
};

// The right to replace a folder. Runs to one target publish one after another, so that an update
// keeps what the run before it wrote. It is a hidden file beside the target, which goes with this
// object. Hold signals for as long as it lives.
class PublishLock {
 public:
  // Waits for the lock. Errors speak of `name`.
  PublishLock(const std::string& folder, std::string_view target, const std::string& name);
  PublishLock(const PublishLock&) = delete;
  PublishLock& operator=(const PublishLock&) = delete;
  ~PublishLock();

 private:
  std::string path_;
  File lock_;
};

}  // namespace mrclean
