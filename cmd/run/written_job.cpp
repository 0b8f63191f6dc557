#include "cmd/run/written_job.h"

#include <algorithm>
#include <iterator>

#include "core/base/error.h"

// Between two --thens, the options fall into runs of one kind, such as --group and its --aggs.
// A run is one operation for each of its leads. A companion joins the lead before it, or the lead
// after it if there is none before or that one has such a companion already.
namespace mrclean {
namespace {

using Written = std::span<const WrittenOption>;

bool has_lead(Written options) { return std::ranges::any_of(options, &WrittenOption::is_lead); }

bool has_option(Written options, std::string_view name) {
  return std::ranges::count(options, name, &WrittenOption::name) > 0;
}

std::vector<Written> runs_of(Written passage) {
  std::vector<Written> runs;
  while (!passage.empty()) {
    const auto end = std::ranges::find_if(
        passage, [&](const WrittenOption& each) { return each.kind != passage.front().kind; });
    runs.emplace_back(passage.begin(), end);
    passage = passage.subspan(runs.back().size());
  }
  return runs;
}

// Whether the run is pairs of a lead and a companion, each in either order.
bool is_in_pairs(Written run) {
  for (size_t i = 0; i + 1 < run.size(); i += 2) {
    if (run[i].is_lead == run[i + 1].is_lead) return false;
  }
  return run.size() % 2 == 0;
}

// Whether the first of `rest` does not belong to the operation that `current` has begun.
bool begins_another(Written current, Written rest) {
  const WrittenOption& next = rest.front();
  if (!has_lead(current)) return false;
  if (!next.is_lead)
    return !next.option->is_repeatable && has_option(current, next.name()) && has_lead(rest);
  if (!next.kind->joins_neighbours) return true;
  const bool has_own_companion = !std::ranges::all_of(rest, &WrittenOption::is_lead);
  return !current.back().is_lead && has_own_companion;
}

std::vector<Written> operations_in(Written run) {
  std::vector<Written> parts;
  if (run.front().kind->joins_neighbours && is_in_pairs(run)) {
    for (size_t i = 0; i < run.size(); i += 2) parts.push_back(run.subspan(i, 2));
    return parts;
  }
  size_t start = 0;
  for (size_t i = 1; i <= run.size(); ++i) {
    if (i < run.size() && !begins_another(run.subspan(start, i - start), run.subspan(i))) continue;
    parts.push_back(run.subspan(start, i - start));
    start = i;
  }
  return parts;
}

void refuse_repeats(Written options) {
  for (size_t i = 0; i < options.size(); ++i) {
    const WrittenOption& written = options[i];
    if (written.is_lead || written.option->is_repeatable ||
        !has_option(options.first(i), written.name()))
      continue;
    throw written.blamed(
        usage_error("it is given twice for one --{}", written.kind->leads.front().name));
  }
}

// Of companions that have no lead beside them: the step nearby that they were surely meant for.
const Written* step_meant_by(Written stray, const std::vector<Written>& steps) {
  const OperationKind* kind = stray.front().kind;
  const Written* nearest = nullptr;
  for (const Written& step : steps) {
    if (step.front().kind != kind || !has_lead(step)) continue;
    if (!kind->may_stand_alone.empty() && has_option(step, kind->may_stand_alone)) continue;
    if (nearest == nullptr || step.data() < stray.data()) nearest = &step;
  }
  return nearest;
}

[[noreturn]] void refuse_parted(Written stray, Written step) {
  const bool follows = step.data() < stray.data();
  const Written first = follows ? step : stray;
  const Written last = follows ? stray : step;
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

void check_stray(Written stray, const std::vector<Written>& steps) {
  if (const Written* step = step_meant_by(stray, steps)) refuse_parted(stray, *step);
  const OperationKind& kind = *stray.front().kind;
  if (has_option(stray, kind.may_stand_alone)) return;
  const StepOption& lead = kind.leads.front();
  throw stray.front().blamed(usage_error("it needs --{} {} beside it", lead.name, lead.value));
}

void add_operations(Written passage, std::vector<Operation>& operations) {
  std::vector<Written> steps;
  for (const Written run : runs_of(passage))
    std::ranges::copy(operations_in(run), std::back_inserter(steps));
  for (const Written step : steps) {
    refuse_repeats(step);
    if (!has_lead(step)) check_stray(step, steps);
    Operation operation{step.front().kind, {step.begin(), step.end()}};
    if (step.data() != passage.data() && operation.kind->check_neighbour != nullptr)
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
        passages_.back().push_back({kind, &option, argument, is_lead});
      };
      options.add(fmt::format("{} {}", option.name, option.value), std::string(option.help), take);
    };
    for (const StepOption& option : kind->leads) add(option, true);
    for (const StepOption& option : kind->companions) add(option, false);
  }
  options.add("then", "part two steps that would be read as one",
              [this](const Argument& /*flag*/) { end_step(); });
}

std::vector<Operation> WrittenJob::operations() const {
  std::vector<Operation> operations;
  for (const std::vector<WrittenOption>& passage : passages_) add_operations(passage, operations);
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
