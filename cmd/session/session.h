#pragma once

#include <spdlog/spdlog.h>
#include <spdlog/stopwatch.h>

#include <memory>
#include <string>
#include <vector>

#include "cmd/session/ledger.h"

namespace mrclean {

// Runs a command from its inputs to its published output, and reports on it. Throws Error.
void run_session(Command& command, const Settings& settings);

// The rest is the start and the end of a session, which a run on Spark shares.

// Throws a usage error if a target would harm an input or another target. Returns the inputs, and
// after them the side inputs.
std::vector<Input> check_targets(std::span<const std::string> side_inputs, const Settings& settings,
                                 std::vector<Input> inputs);
// Returns whether the plan is only to be explained, which it then has been.
bool explain_only(const Plan& plan);
// The same for the files that planning has led to.
void check_found_files(const Plan& plan, const Settings& settings);
// Plans a stage as Plan::plan_stage() does. If a table is refused, the list that says why is
// published all the same. `rejects` may be null.
bool plan_stage(Plan& plan, size_t stage, const ReadTable& read, Output* rejects);
// Null for an empty path.
std::unique_ptr<Output> open_if_named(const std::string& path, bool sync);

struct Targets {
  Draft* output;
  PerList<Draft*> lists;  // may be null
  Output* report;         // may be null
};

// Publishes what the ledger allows, prints the summary, and throws if the input was refused.
void conclude(const Settings& settings, const Ledger& ledger, const Tally& total,
              const Targets& targets, const spdlog::stopwatch& watch);

}  // namespace mrclean
