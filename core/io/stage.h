#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/io/file.h"
#include "core/io/signals.h"

namespace mrclean {

// A hidden, private folder in which new output is built and to which old output retires.
// It goes, with all that it holds, when this object does or on a fatal signal. Its lock tells
// later runs that it is not something left by SIGKILL. Create files in it under HoldSignals.
class Stage {
 public:
  // Makes `folder`/.`target`.mrclean-RANDOM. Errors speak of `name`.
  Stage(const std::string& folder, std::string_view target, const std::string& name);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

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

}  // namespace mrclean
