#pragma once

#include <string>
#include <vector>

#include "cmd/run/operation.h"

namespace mrclean {

// The options that make a job's steps, as the user wrote them.
class WrittenJob {
 public:
  // The options must not outlive it.
  void add_options(Options& options);
  // Keeps the options that follow apart from those before, as --then and the end of a recipe do.
  void end_step() { segments_.emplace_back(); }

  // Gives each companion to its step. Throws a usage error for what could be read in two ways.
  std::vector<Operation> operations() const;
  // The files that the operations read.
  std::vector<std::string> side_inputs() const;

 private:
  std::vector<std::vector<WrittenOption>> segments_{1};  // each ends at a --then
};

}  // namespace mrclean
