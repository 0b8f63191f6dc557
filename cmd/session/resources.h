#pragma once

#include <span>
#include <string>

#include "cmd/session/settings.h"
#include "core/engine/job.h"
#include "core/input/input_set.h"

namespace mrclean {

// Whether an input's size says little of that of its text.
bool is_packed(const Input& input);

// What a job gets of the machine.
struct Resources {
  Resources(const Settings& settings, std::span<const Input> inputs);

  // Takes what the job cannot spill out of the memory, with fewer threads if those would take too
  // much. Throws if it is large and does not fit. `compression` is that of the output.
  void fit_to(const Job& job, InputSet& inputs, const Settings& settings,
              std::string_view compression = {});

  size_t memory;
  size_t threads;
  std::string spill_folder;
  ReadSettings reading;
};

}  // namespace mrclean
