#pragma once

#include <span>
#include <string>

#include "cmd/session/settings.h"
#include "core/input/source.h"

namespace mrclean {

// What a job gets of the machine.
struct Resources {
  Resources(const Settings& settings, std::span<const Input> inputs);

  size_t memory;
  size_t threads;
  std::string spill_folder;
  ReadSettings reading;
};

}  // namespace mrclean
