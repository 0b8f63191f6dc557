#pragma once

#include <string>
#include <vector>

#include "cmd/run/job_builder.h"
#include "cmd/run/stage_options.h"

namespace mrclean {

// The steps and stages of `run`, from their options to the job.
class Operations {
 public:
  void add_options(Options& options);

  // The files that they read.
  std::vector<std::string> side_inputs() const;
  void plan(JobBuilder& job) const;

 private:
  std::vector<StageOptions> stages_{1};
};

}  // namespace mrclean
