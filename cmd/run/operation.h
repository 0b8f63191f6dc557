#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cmd/cli/options.h"

namespace mrclean {

class Binder;
struct Operation;

struct StepOption {
  std::string_view name;
  std::string_view value;  // what --help calls it; empty for a flag
  std::string_view help;
  bool is_repeatable = false;  // within one operation
  bool names_file = false;     // so its text need not be UTF-8
};

// One row of the table of operations. Each is defined in cmd/run/steps, beside its binding. In
// `--top 3 --per shop`, --top is the lead and --per is a companion.
struct OperationKind {
  std::vector<StepOption> leads;         // each of these begins such an operation
  std::vector<StepOption> companions{};  // and these stand next to it, on either side
  // Resolves its names, and adds its nodes to the plan. Throws a usage error.
  void (*bind)(const Operation&, Binder&);
  bool gathers_rows = false;
  // Neighbouring leads are one operation, unless each has its own companion.
  bool joins_neighbours = false;
  // A companion that is an operation even without a lead, as --agg is.
  std::string_view may_stand_alone{};
  // Throws a usage error if the two would read as another job than they are.
  void (*check_neighbour)(const Operation& before, const Operation& own) = nullptr;
  // The files that it reads. Null if there are none.
  std::vector<std::string> (*side_inputs)(const Operation&) = nullptr;
};

// All kinds of operation, in the order of --help.
std::span<const OperationKind* const> operation_kinds();

// One option of a step, with the argument that the user gave it.
struct WrittenOption {
  const OperationKind* kind;
  const StepOption* option;
  Argument argument;
  bool is_lead;

  std::string_view name() const { return option->name; }
  // Rewords an error to say that it is about this option.
  Error blamed(const Error& error) const { return blamed_on(name(), argument, error); }
  // Runs `take` on its text, and says in any usage error which option that was about.
  void blame(const std::function<void(const std::string&)>& take) const;
};

// One step of a job: a lead and its companions, in the order written.
struct Operation {
  const OperationKind* kind;
  std::vector<WrittenOption> options;

  // The first lead, or the companion that stands alone.
  const WrittenOption& lead() const;
  // The first option of that name, or null.
  const WrittenOption* find(std::string_view name) const;
  // Calls WrittenOption::blame() for each option of that name.
  void each(std::string_view name, const std::function<void(const std::string&)>& take) const;
};

// Puts text in quotes, if a shell would not take it as it is.
std::string as_shell_word(std::string_view text);
// Spells options as they could be typed into a shell.
std::string spelled(std::span<const WrittenOption> options);

}  // namespace mrclean
