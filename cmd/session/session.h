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

// Writes text, such as that of --help, to standard output.
void print_text(std::string_view text);

// The rest is the start and the end of a session, which a run on Spark shares.

// Throws a usage error if a target would harm an input or another target. Returns the inputs, and
// after them the side inputs.
std::vector<Input> check_targets(std::span<const std::string> side_inputs, const Settings& settings,
                                 std::vector<Input> inputs);
// Throws a usage error if a target would harm one of the files that only planning has led to.
void check_found_files(const Plan& plan, const Settings& settings);
// Prints the plan if --explain asked for that. Returns whether it did, and so nothing is to be run.
bool explain_only(const Plan& plan);
// Runs something that reads or judges a join's table. If it refuses the table, the list that says
// why is published before the error is passed on. `rejects` may be null.
void publish_rejects_on_refusal(Draft* rejects, const std::function<void()>& use_table);
// Opens an output, or returns null if the path is empty.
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
