#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/run/job_builder.h"

namespace mrclean {

// A stage as the user wrote it: its operations in the order written.
class StageOptions {
 public:
  struct Use {
    std::string_view name;
    Argument argument;
  };

  // Throws a usage error if the operation may not come here.
  void add(std::string_view name, const Argument& argument, bool repeatable);

  std::span<const Use> uses() const { return uses_; }
  // The last of that name, or null.
  const Argument* find(std::string_view name) const;

 private:
  std::vector<Use> uses_;
};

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
