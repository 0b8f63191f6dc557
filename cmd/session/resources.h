#pragma once

#include <span>
#include <string>

#include "cmd/session/settings.h"
#include "core/engine/job.h"
#include "core/input/input_set.h"

namespace mrclean {

// Whether an input is compressed, archived or a workbook, so that its text may be far larger.
bool is_packed(const Input& input);

// What a job gets of the machine.
struct Resources {
  Resources(const Settings& settings, std::span<const Input> inputs);

  // Subtracts from `memory` what the job needs and cannot spill, and lowers `threads` if they would
  // need too much. Throws if a very wide table does not fit. `compression` is that of the output.
  void fit_to(const Job& job, InputSet& inputs, const Settings& settings,
              std::string_view compression = {});

  size_t memory;
  size_t threads;
  std::string spill_folder;
  ReadSettings reading;
};

}  // namespace mrclean
