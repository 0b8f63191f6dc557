#include "cmd/run/written_job.h"

#include <algorithm>
#include <iterator>

#include "core/base/error.h"

// Between two --thens, the options fall into runs of one kind, such as --group and its --aggs.
// A run is one operation for each of its leads. A companion joins the lead before it, or the lead
// after it if there is none before or that one has such a companion already.
namespace mrclean {
namespace {

using OptionSpan = std::span<const WrittenOption>;

bool has_lead(OptionSpan options) { return std::ranges::any_of(options, &WrittenOption::is_lead); }

bool has_option(OptionSpan options, std::string_view name) {
  return std::ranges::count(options, name, &WrittenOption::name) > 0;
}

// Cuts options into runs that belong to one kind of operation.
std::vector<OptionSpan> runs_of(OptionSpan segment) {
  std::vector<OptionSpan> runs;
  while (!segment.empty()) {
    const auto end = std::ranges::find_if(
        segment, [&](const WrittenOption& each) { return each.kind != segment.front().kind; });
    runs.emplace_back(segment.begin(), end);
    segment = segment.subspan(runs.back().size());
  }
  return runs;
}

// Whether the run is pairs of a lead and a companion, each in either order.
bool is_in_pairs(OptionSpan run) {
  for (size_t i = 0; i + 1 < run.size(); i += 2) {
    if (run[i].is_lead == run[i + 1].is_lead) return false;
  }
  return run.size() % 2 == 0;
}

// Whether the first of `rest` does not belong to the operation that `current` has begun.
bool begins_another(OptionSpan current, OptionSpan rest) {
  const WrittenOption& next = rest.front();
  if (!has_lead(current)) return false;
  if (!next.is_lead)
    return !next.option->is_repeatable && has_option(current, next.name()) && has_lead(rest);
  if (!next.kind->joins_neighbours) return true;
  const bool has_own_companion = !std::ranges::all_of(rest, &WrittenOption::is_lead);
  return !current.back().is_lead && has_own_companion;
}

std::vector<OptionSpan> operations_in(OptionSpan run) {
  std::vector<OptionSpan> parts;
  if (run.front().kind->joins_neighbours && is_in_pairs(run)) {
    for (size_t i = 0; i < run.size(); i += 2) parts.push_back(run.subspan(i, 2));
    return parts;
  }
  size_t start = 0;
  for (size_t i = 1; i <= run.size(); ++i) {
    const OptionSpan current = run.subspan(start, i - start);
    if (i < run.size() && !begins_another(current, run.subspan(i))) continue;
    parts.push_back(current);
    start = i;
  }
  return parts;
}

void refuse_repeats(OptionSpan options) {
  for (size_t i = 0; i < options.size(); ++i) {
    const WrittenOption& written = options[i];
    if (written.is_lead || written.option->is_repeatable ||
        !has_option(options.first(i), written.name()))
      continue;
    throw written.blamed(
        usage_error("it is given twice for one --{}", written.kind->leads.front().name));
  }
}

// Finds the step that some companions were surely meant for, though they have no lead beside them.
// That is the last such step before them, or else the first after them. It may be null.
const OptionSpan* step_meant_by(OptionSpan stray, const std::vector<OptionSpan>& steps) {
  const OperationKind* kind = stray.front().kind;
  const OptionSpan* nearest = nullptr;
  for (const OptionSpan& step : steps) {
    if (step.front().kind != kind || !has_lead(step)) continue;
    if (!kind->may_stand_alone.empty() && has_option(step, kind->may_stand_alone)) continue;
    if (nearest == nullptr || step.data() < stray.data()) nearest = &step;
  }
  return nearest;
}

[[noreturn]] void refuse_parted(OptionSpan stray, OptionSpan step) {
  const bool follows = step.data() < stray.data();
  const OptionSpan first = follows ? step : stray;
  const OptionSpan last = follows ? stray : step;
  const std::string between = spelled({first.data() + first.size(), last.data()});
  const std::string whole = spelled(step) + ' ' + spelled(stray);
  const WrittenOption& lead = *std::ranges::find_if(step, &WrittenOption::is_lead);
  std::string ways = message("To run --{0} first, write {1} {2}\nTo run it last, write {2} {1}",
                             lead.name(), whole, between);
  if (has_option(stray, lead.kind->may_stand_alone)) {
    ways += message("\nTo keep them apart, write {} {} --then {}", spelled(first), between,
                    spelled(last));
  }
  throw stray.front().blamed(usage_error(
      "it belongs to --{}, but another step stands between them.\n{}", lead.name(), Lines{ways}));
}

void check_stray(OptionSpan stray, const std::vector<OptionSpan>& steps) {
  if (const OptionSpan* step = step_meant_by(stray, steps)) refuse_parted(stray, *step);
  const OperationKind& kind = *stray.front().kind;
  if (has_option(stray, kind.may_stand_alone)) return;
  const StepOption& lead = kind.leads.front();
  throw stray.front().blamed(usage_error("it needs --{} {} beside it", lead.name, lead.value));
}

void add_operations(OptionSpan segment, std::vector<Operation>& operations) {
  std::vector<OptionSpan> steps;
  for (const OptionSpan run : runs_of(segment))
    std::ranges::copy(operations_in(run), std::back_inserter(steps));
  for (const OptionSpan step : steps) {
    refuse_repeats(step);
    if (!has_lead(step)) check_stray(step, steps);
    Operation operation{step.front().kind, {step.begin(), step.end()}};
    const bool has_neighbour = step.data() != segment.data();
    if (has_neighbour && operation.kind->check_neighbour != nullptr)
      operation.kind->check_neighbour(operations.back(), operation);
    operations.push_back(std::move(operation));
  }
}

}  // namespace

void WrittenJob::add_options(Options& options) {
  for (const OperationKind* kind : operation_kinds()) {
    options.begin_group(kind->gathers_rows ? "Steps that gather rows, also in the order written"
                                           : "Row steps, in the order written");
    const auto add = [&](const StepOption& option, bool is_lead) {
      const auto take = [this, kind, &option, is_lead](const Argument& argument) {
        if (!option.names_file && !is_utf8(argument.text))
          throw usage_error("it is not UTF-8; check the terminal's encoding");
        segments_.back().push_back({kind, &option, argument, is_lead});
      };
      options.add(fmt::format("{} {}", option.name, option.value), std::string(option.help), take);
    };
    for (const StepOption& option : kind->leads) add(option, /*is_lead=*/true);
    for (const StepOption& option : kind->companions) add(option, /*is_lead=*/false);
  }
  options.add("then", "part two steps that would be read as one",
              [this](const Argument& /*flag*/) { end_step(); });
}

std::vector<Operation> WrittenJob::operations() const {
  std::vector<Operation> operations;
  for (const std::vector<WrittenOption>& segment : segments_) add_operations(segment, operations);
  return operations;
}

std::vector<std::string> WrittenJob::side_inputs() const {
  std::vector<std::string> paths;
  for (const Operation& operation : operations()) {
    if (operation.kind->side_inputs != nullptr)
      std::ranges::move(operation.kind->side_inputs(operation), std::back_inserter(paths));
  }
  return paths;
}

}  // namespace mrclean
