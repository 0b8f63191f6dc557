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

// The memory that one task may use.
uint64_t task_memory(const Settings& settings);

// The side inputs that are on this machine.
std::vector<std::string> local_side_inputs(const Command& command);
// Keeps the paths that are small enough to ship.
std::vector<std::string> shippable(std::vector<std::string> paths, const Settings& settings);

// The launcher's settings, which note in `spec` where the tables are that are not shipped. The
// other arguments must outlive them.
Settings launcher_settings(Settings settings, Cluster& cluster, const Paths& paths, JobSpec& spec);
// A task's settings, which find each table where `spec` says that it is, or else among the copies.
Settings task_settings(Settings settings, const JobSpec& spec, const Storage& storage);

// Finishes the launcher's plan. The small tables are read here, for their accounts. The others are
// added to `shuffled`, and noted in `spec`. `rejects` may be null.
void settle_tables(Plan& plan, Cluster& cluster, Output* rejects, const std::string& scratch,
                   std::deque<ShuffledTable>& shuffled, JobSpec& spec);
// Finishes a task's plan as settle_tables() has finished the launcher's.
void read_shipped_tables(Plan& plan, const JobSpec& spec);

}  // namespace mrclean::spark
