#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cmd/session/command.h"
#include "cmd/session/resources.h"
#include "core/join/join_table.h"

namespace mrclean {

class Ledger;

// The table of a join: a second source, with a job and an account of its own, which ends in `rows`.
struct SideTable {
  std::string name;
  Settings settings;  // the job's, but for how the table is read
  std::optional<Resources> resources;
  std::optional<ThreadPool> pool;
  std::optional<InputSet> inputs;
  Plan plan;
  JoinTable* rows = nullptr;       // which the plan owns
  bool needs_sorter = false;       // so it is not indexed, even if it fits the memory
  bool may_add_rows = false;       // so that the job's aggregates would count a row of totals
  std::vector<std::string> notes;  // once it has been read
};

// Runs a table's job, and indexes its rows if they fit `memory`. Its rejected lines go to
// `rejects`, which may be null. Throws as judge_table() does.
void read_table(SideTable& table, size_t memory, Output* rejects);

// Throws if the table may not be used, and otherwise leaves its notes in it.
void judge_table(SideTable& table, const Ledger& ledger, const Tally& total);
// The error for a table that has no line at all.
Error empty_table();
// Rewords an error to say that it is about a table, and where any option that it advises belongs.
Error about_table(const std::string& name, const Error& error);

}  // namespace mrclean
