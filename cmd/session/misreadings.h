#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cmd/session/command.h"

namespace mrclean {

// Tells from the counts of a job's values whether it has misread them, and says what would mend it.
class Misreadings {
 public:
  // Describes an occurrence, as in "first at a.csv:7".
  using Locate = std::function<std::string(const Occurrence&)>;

  // The arguments must outlive it.
  Misreadings(const Plan& plan, const Settings& settings, Locate locate)
      : plan_(plan), settings_(settings), locate_(std::move(locate)) {}

  // Why the values cannot be trusted, if so. The counts are one input's, or the whole job's.
  std::optional<Error> refusal(const Tally& tally) const;
  // What had to be assumed about one input's own columns, a line each.
  std::vector<std::string> input_assumptions(const Tally& tally) const;
  // What had to be assumed about any column. A note on a joined column names its table.
  std::vector<std::string> job_assumptions(const Tally& total) const;

  // The remedy that a rejected value itself calls for. It is empty if there is none.
  std::string advice_on(Reason reason, const std::string& sample) const;

 private:
  struct Counts;

  std::string example(const Occurrence& each) const;
  std::vector<std::string> assumptions(const Tally& tally, bool includes_tables) const;
  std::string note_on_order(const Counts& seen) const;
  std::optional<Error> judge_times(const Counts& seen) const;
  std::optional<Error> judge_numbers(const Counts& seen) const;
  std::optional<Error> judge_rejected(const Counts& seen) const;

  const Plan& plan_;
  const Settings& settings_;
  Locate locate_;
};

}  // namespace mrclean
