#pragma once

#include <functional>
#include <span>

#include "cmd/run/job_builder.h"
#include "cmd/run/stage_options.h"

namespace mrclean {

// Plans --check and --schema, which no other step in `uses` parts, as one step. `begin` is called
// before a check's expression is compiled.
void plan_checks(std::span<const StageOptions::Use> uses, JobBuilder& job,
                 const std::function<void(const StageOptions::Use&)>& begin);

}  // namespace mrclean
