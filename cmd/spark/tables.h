#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "cmd/session/side_table.h"
#include "cmd/spark/paths.h"
#include "cmd/spark/scheduler.h"

// How the tables of joins reach the executors. A small one is read whole by every task: from a
// shipped copy, or where it is if it has a URI. A large one is read once, in splits, and shuffled.
namespace mrclean::spark {

uint64_t task_memory(const Settings& settings);

// The side inputs that are on this machine, and of those the ones that are small enough to ship.
std::vector<std::string> local_side_inputs(const Command& command);
std::vector<std::string> small_enough(std::vector<std::string> paths, const Settings& settings);

// The launcher's settings, which note in `spec` where the tables are that are not shipped. The
// other arguments must outlive them.
Settings in_launcher(Settings settings, Cluster& cluster, const Paths& paths, JobSpec& spec);
// The same for a task, which finds them there.
Settings in_task(Settings settings, const JobSpec& spec, const Storage& storage);

// In the launcher: reads the small tables for their accounts, and finishes the plan. The others are
// added to `shuffled`, and noted in `spec`. `rejects` may be null.
void settle_tables(Plan& plan, Cluster& cluster, Output* rejects, const std::string& scratch,
                   std::deque<ShuffledTable>& shuffled, JobSpec& spec);
// In a task: finishes the plan in the same way.
void read_shipped_tables(Plan& plan, const JobSpec& spec);

}  // namespace mrclean::spark
