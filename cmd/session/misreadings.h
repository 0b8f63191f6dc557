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

  // Of the counts of one input, or of the whole job.
  std::optional<Error> refusal(const Tally& tally) const;
  std::vector<std::string> assumptions(const Tally& tally) const;

  // The option that a rejected value itself calls for, or else nothing.
  std::string advice_on(Reason reason, const std::string& sample) const;

 private:
  struct Counts;

  std::string example(const Occurrence& each) const;
  std::optional<Error> judge_times(const Counts& seen) const;
  std::optional<Error> judge_numbers(const Counts& seen) const;
  std::optional<Error> judge_rejected(const Counts& seen) const;

  const Plan& plan_;
  const Settings& settings_;
  Locate locate_;
};

}  // namespace mrclean
