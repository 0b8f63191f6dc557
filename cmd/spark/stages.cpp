#include "cmd/spark/stages.h"

#include <spdlog/spdlog.h>
#include <spdlog/stopwatch.h>

#include <algorithm>

#include "cmd/spark/shuffle.h"

namespace mrclean::spark {
namespace {

// Less than this is not worth a task of its own.
constexpr uint64_t least_split = uint64_t{4} << 20;
// It leaves each range room to number 256 GiB of shards.
constexpr uint64_t most_ranges = 16384;

uint64_t divide_up(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit; }

// Small files share a task. There is always one task, which may have nothing to read.
std::vector<std::vector<Split>> cut_into_tasks(std::span<const Input> inputs, uint64_t split_size) {
  const uint64_t cost_of_opening = split_size / 1024;
  std::vector<std::vector<Split>> tasks(1);
  uint64_t load = 0;
  for (size_t input = 0; input < inputs.size(); ++input) {
    const uint64_t size = inputs[input].size;
    for (uint64_t index = 0; index == 0 || index * split_size < size; ++index) {
      const uint64_t cost = std::clamp(size - index * split_size, cost_of_opening, split_size);
      if (load + cost > split_size) {
        tasks.emplace_back();
        load = 0;
      }
      tasks.back().push_back({input, index});
      load += cost;
    }
  }
  return tasks;
}

void throw_any_fault(const Outcome& outcome) {
  if (outcome.fault) throw Error(outcome.fault->status, outcome.fault->message);
}

}  // namespace

Stages::Stages(Cluster& cluster, const Plan& plan, std::span<const Input> inputs, Ledger& ledger,
               std::string scratch)
    : cluster_(cluster),
      plan_(plan),
      inputs_(inputs),
      ledger_(ledger),
      scratch_(std::move(scratch)) {
  for (const Input& input : inputs) input_size_ += input.size;
  split_size_ = std::min(cluster.largest_split(),
                         std::max(least_split, divide_up(input_size_, cluster.cores())));
  splits_ = cut_into_tasks(inputs, split_size_);
}

// There are as many ranges as make each about the size of a split.
std::vector<std::string> Stages::find_splitters(Order order, std::span<const std::string> tasks) {
  if (order.task_count == 1) return {};
  order.goal = Goal::sample;
  std::vector<SampleKey> sample;
  double read = 1;
  double collected = 0;
  // Any fault comes again in the run proper, where its line is known.
  for (Outcome& outcome : cluster_.run(order, tasks)) {
    std::ranges::move(outcome.sample, std::back_inserter(sample));
    read += static_cast<double>(outcome.bytes_read);
    collected += static_cast<double>(outcome.bytes_collected);
  }
  // Only the first phase samples less than all.
  if (order.phase == 0) collected *= static_cast<double>(input_size_) / read;
  const uint64_t ranges = divide_up(static_cast<uint64_t>(collected), split_size_);
  return choose_splitters(std::move(sample), std::clamp<uint64_t>(ranges, 1, most_ranges));
}

std::vector<Outcome> Stages::run_phase(size_t phase, std::span<const std::string> tasks) {
  const spdlog::stopwatch watch;
  Order order{Goal::shuffle, phase, phase == 0 ? tasks.size() : ranges_, split_size_, {}, scratch_};
  if (phase < plan_.job.collectors.size()) {
    order.splitters = find_splitters(order, tasks);
    ranges_ = order.splitters.size() + 1;
  } else {
    // A refused job still runs to its end, for the sake of its counts.
    order.goal = ledger_.refusal(total_) ? Goal::count : Goal::write;
  }
  std::vector<Outcome> outcomes = cluster_.run(order, tasks);
  uint64_t shuffled = 0;
  for (const Outcome& outcome : outcomes) shuffled += outcome.bytes_collected;
  spdlog::debug("{:6} {:.3f} s in {} tasks, {} MB to the shuffle", phase == 0 ? "read" : "merge",
                watch, outcomes.size(), shuffled / 1'000'000);
  return outcomes;
}

// Strings the splits of each input together, which gives lines their true numbers.
void Stages::enter_in_ledger(std::span<const Outcome> outcomes) {
  Tally so_far;
  for (const Outcome& outcome : outcomes) {
    const std::vector<Split>& splits = splits_[outcome.task];
    std::vector<SplitStart> starts;
    for (const auto& [tally, notes] : outcome.splits) {
      const auto [input, index] = splits[starts.size()];
      starts.push_back({input, so_far.lines});
      so_far.append(tally);
      if ((index + 1) * split_size_ < inputs_[input].size) continue;
      ledger_.on_input(input, so_far, notes);
      total_.add_input(std::exchange(so_far, {}), input);
    }
    if (const std::optional<Fault>& fault = outcome.fault; fault && fault->line) {
      throw placed({*fault->line, {fault->status, fault->message}},
                   inputs_[splits.at(starts.size()).input], so_far.lines);
    }
    throw_any_fault(outcome);
    if (outcome.discards) discards_.push_back({*outcome.discards, std::move(starts)});
  }
  if (plan_.check) plan_.check(total_);
}

Tally Stages::run() {
  std::vector<std::string> tasks;
  for (const std::vector<Split>& splits : splits_) tasks.push_back(encode(splits));
  for (size_t phase = 0; phase <= plan_.job.collectors.size(); ++phase) {
    std::vector<Outcome> outcomes = run_phase(phase, std::exchange(tasks, {}));
    if (phase == 0) enter_in_ledger(outcomes);
    for (Outcome& outcome : outcomes) {
      throw_any_fault(outcome);
      total_.append(outcome.collected);
      std::ranges::move(outcome.files, std::back_inserter(pieces_));
    }
  }
  return total_;
}

// Each task makes one.
std::vector<StoredFile> Stages::make_files(Goal goal, std::span<const std::string> tasks,
                                           const std::string& scratch) {
  std::vector<StoredFile> files;
  if (tasks.empty()) return files;
  for (const Outcome& outcome : cluster_.run({goal, 0, tasks.size(), 0, {}, scratch}, tasks)) {
    throw_any_fault(outcome);
    files.push_back(outcome.files.at(0));
  }
  return files;
}

std::vector<StoredFile> Stages::whole_files() {
  if (!plan_.job.part_extension) return pieces_;
  std::vector<StoredFile> files;
  std::vector<std::string> joins;
  for (std::span<const StoredFile> rest = pieces_; !rest.empty();) {
    const auto end =
        std::ranges::find_if(rest, [&](auto& piece) { return piece.name != rest[0].name; });
    const std::span<const StoredFile> same(rest.begin(), end);
    same.size() == 1 ? files.push_back(same[0]) : joins.push_back(encode(same));
    rest = rest.subspan(same.size());
  }
  const spdlog::stopwatch watch;
  std::ranges::move(make_files(Goal::join, joins, scratch_), std::back_inserter(files));
  spdlog::debug("join   {:.3f} s in {} tasks", watch, joins.size());
  return files;
}

StoredFile Stages::list_rejects(const std::string& scratch) {
  return make_files(Goal::list_rejects, std::array{encode(discards_)}, scratch).front();
}

}  // namespace mrclean::spark
