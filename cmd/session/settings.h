#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cmd/cli/options.h"
#include "core/data/listing.h"
#include "core/input/inputs.h"
#include "core/output/output.h"
#include "core/value/decimal.h"

namespace mrclean {

inline constexpr uint64_t least_memory = uint64_t{8} << 20;

// The value of --max-rejects.
struct RejectLimit {
  std::string text;  // as the user wrote it
  Decimal amount;
  bool is_percent = false;

  bool is_exceeded(uint64_t rejected, uint64_t read) const;
};

// A file that an option names, and the copy that was shipped to this executor.
struct SideCopy {
  std::string original;
  std::string copy;
};

// What every command takes.
struct Settings {
  std::vector<std::string> inputs;
  std::string output;
  std::string rejects;
  std::string changes;
  std::string report;
  std::optional<RejectLimit> max_rejects;
  std::optional<uint64_t> min_rows;
  std::string encoding;
  std::optional<size_t> threads;
  std::optional<uint64_t> memory;
  std::string spill_folder;
  bool sync = false;
  bool quiet = false;
  bool verbose = false;
  std::string spark_master;
  std::vector<std::string> spark_settings;
  std::vector<SideCopy> side_copies;  // in the order of Command::side_inputs(), recipes first
  // Set on a cluster, where a table need not be on this machine.
  std::function<std::vector<Input>(const std::string& path)> find_table;

  // Only a command that changes cells takes --changes.
  void add_options(Options& options, bool changes_cells);
  // The path is empty if the list is not wanted.
  const std::string& path_of(List list) const { return list == List::rejects ? rejects : changes; }
  // All that the run writes.
  std::vector<NamedTarget> targets() const;
  // The inputs of a join's table.
  std::vector<Input> list_table(std::span<const std::string> paths) const;
  // Where to read a side input: its shipped copy on an executor, and otherwise the file itself.
  const std::string& side_path(const std::string& original) const;
};

}  // namespace mrclean
