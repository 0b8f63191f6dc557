#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/session/settings.h"
#include "core/engine/job.h"
#include "core/input/input_set.h"
#include "core/output/extensions.h"
#include "core/output/output_layout.h"

namespace mrclean {

struct SideTable;
// Reads a join's table. On Spark it may instead leave a large table to the executors.
using ReadTable = std::function<void(SideTable&)>;

// A job, and what to tell the user if it goes badly.
struct Plan {
  Job job;
  std::map<Reason, std::string> advice{};  // for an input that is rejected mostly for this reason
  std::string day_first_advice{};          // a {} in it stands for a pattern that reads the dates
  Dialect dialect{};
  // True for `run` and `profile`, and false for the tasks. Their advice names other options, and
  // their notes are shown even under --quiet.
  bool says_assumptions = false;
  bool needs_header = false;       // so input without a line is a failed export
  bool aggregates = false;         // so a row of totals would be counted twice
  bool mixes_date_orders = false;  // the first rows have a day-first column and a month-first one
  // For each of the job's Readings whose dates come from a join, by its index: that table. It is
  // null where they may come from several sources.
  std::map<size_t, const SideTable*> date_sources{};
  std::vector<std::string> notes{};
  std::optional<size_t> skip_last{};
  // Sees the counts once all is read, and may throw a usage error.
  std::function<void(const Tally&)> check{};
  // Given the final counts, makes text that is written in place of rows.
  std::function<std::string(const Tally&)> report{};
  std::string explanation{};  // if it is set, it is printed and nothing is run
  // Files that it reads besides Command::side_inputs(), which only planning has led to.
  std::vector<std::string> found_files{};
  std::vector<SideTable*> tables{};  // of the joins, in the job's order
  // Set while the job's last stage is not yet planned, since that depends on a table that has not
  // been read, or on the rows before it.
  std::function<void(Plan&, const ReadTable&)> extend{};
  // Whether the output's header and layout are known. A pivot leaves them open until `extend` runs.
  bool knows_output = true;
  std::shared_ptr<void> planner{};  // owns what the job and the members above refer to
  OutputLayout layout{};            // its extension is not set, as the job has that

  // Call it before each stage runs. Returns whether the job has grown.
  bool plan_stage(size_t stage, const ReadTable& read_table) {
    if (!extend || stage + 1 < job.stages.size()) return false;
    // The call may set `extend` anew, if there is yet more to plan.
    const auto plan_next_part = std::exchange(extend, nullptr);
    plan_next_part(*this, read_table);
    return true;
  }

  // The output's compression: what the layout asks for, or else what the output's name does.
  std::string compression(const Settings& settings) const {
    return layout.compression.empty() ? compression_of(settings.output) : layout.compression;
  }
  OutputLayout output_layout() const {
    OutputLayout whole = layout;
    whole.extension = job.part_extension.value_or("");
    return whole;
  }
};

// A subcommand: its options, and the job that they describe.
class Command {
 public:
  virtual ~Command() = default;

  virtual void add_options(Options& options) = 0;
  // Files besides the inputs that it reads, and that no output may therefore replace.
  virtual std::vector<std::string> side_inputs() const { return {}; }
  // The command must outlive the plan. It may look at the inputs' first rows.
  virtual Plan plan(InputSet& inputs, const Settings& settings) = 0;
};

struct CommandEntry {
  std::string_view name;
  std::string_view summary;
  std::string_view example;
  std::string_view description;
  std::unique_ptr<Command> (*make)();
};

template <typename Kind>
std::unique_ptr<Command> make_command() {
  return std::make_unique<Kind>();
}

extern const CommandEntry bike_command, weather_command, lines_command, ncdc_command, phone_command,
    run_command, profile_command;

inline constexpr std::array commands{&run_command,     &profile_command, &bike_command,
                                     &weather_command, &lines_command,   &ncdc_command,
                                     &phone_command};

}  // namespace mrclean
