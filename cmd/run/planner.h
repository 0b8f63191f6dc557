#pragma once

#include <functional>
#include <vector>

#include "cmd/run/binder.h"

namespace mrclean {

// A user's job, before anything is known of its input.
struct JobRequest {
  std::vector<Operation> operations;
  // Binds what becomes of the rows after the last operation.
  std::function<void(Binder&, Plan&)> bind_end;
  bool explains = false;
  SchemaOptions schemas{};
};

// Binds the operations to the inputs' columns, and lowers them to stages. If the job names a cell
// of a first row that was not taken for the header, that row is the header after all, and `reading`
// then says so. All but the request must outlive the plan.
Plan plan_job(JobRequest request, ReadingOptions& reading, InputSet& inputs,
              const Settings& settings);

}  // namespace mrclean
