// A stage that ends in a collector runs twice. The first run only samples the collector's keys,
// from which the launcher picks splitters. The second sends each record to the shuffle, in the
// range that its key falls into. The next stage then has one merging task for each range, and since
// the ranges are in the order of the keys, so are those tasks' results.

#include "cmd/spark/scheduler.h"

#include <spdlog/spdlog.h>
#include <spdlog/stopwatch.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <ranges>

#include "cmd/session/session.h"
#include "cmd/spark/shuffle.h"
#include "cmd/spark/splits.h"

namespace mrclean::spark {
namespace {

// Less than this is not worth a task of its own.
constexpr uint64_t least_split = uint64_t{4} << 20;
constexpr uint64_t most_ranges = 16384;

uint64_t divide_up(uint64_t size, uint64_t unit) { return (size + unit - 1) / unit; }

void throw_any_error(const Outcome& outcome) {
  if (outcome.error) throw Error(outcome.error->status, outcome.error->message);
}

// Adds the samples of some tasks, and returns the bytes of records that those stand for. Tasks that
// read stop early, so for them `input_size` says how much there is in all.
double add_samples(std::span<Outcome> outcomes, std::optional<uint64_t> input_size,
                   std::vector<SampleKey>& sample) {
  double read = 1;  // never 0, since it divides
  for (const Outcome& outcome : outcomes) read += static_cast<double>(outcome.bytes_read);
  const double scale = input_size ? std::max(static_cast<double>(*input_size) / read, 1.0) : 1;
  double collected = 0;
  for (Outcome& outcome : outcomes) {
    collected += scale * static_cast<double>(outcome.bytes_collected);
    for (SampleKey& key : outcome.sample) {
      key.weight = static_cast<uint64_t>(scale * static_cast<double>(key.weight));
      sample.push_back(std::move(key));
    }
  }
  return collected;
}

}  // namespace

Scheduler::Scheduler(Cluster& cluster, const Plan& plan, std::span<const Input> inputs,
                     Ledger& ledger, std::string scratch)
    : cluster_(cluster),
      plan_(plan),
      inputs_(inputs),
      ledger_(ledger),
      scratch_(std::move(scratch)) {
  for (const Input& input : inputs) input_size_ += input.size;
  split_size_ = std::min(cluster.largest_split(),
                         std::max(least_split, divide_up(input_size_, cluster.cores())));
  range_size_ = split_size_;
  splits_ = cut_into_tasks(inputs, split_size_);
}

std::vector<std::string> Scheduler::reading_tasks(std::optional<size_t> table) const {
  const size_t split_count = splits_.back().empty() ? 0 : splits_.back().back().number + 1;
  std::vector<std::string> tasks;
  for (const std::vector<Split>& splits : splits_)
    tasks.push_back(encode(ReadingTask{table, split_size_, split_count, splits}));
  return tasks;
}

// There are as many ranges as make each about the size of a split.
std::vector<std::string> Scheduler::find_splitters(StageOrder order,
                                                   std::span<const std::string> tasks,
                                                   const ShuffledTable* table) {
  if (order.task_count == 1) return {};
  order.goal = Goal::sample;
  // Any error comes again in the run proper, where its line is known.
  std::vector<Outcome> outcomes = cluster_.run(order, tasks);
  const size_t own = outcomes.size() - (table != nullptr ? table->reading.splits_.size() : 0);
  std::vector<SampleKey> sample;
  double collected =
      add_samples(std::span(outcomes).first(own),
                  order.stage == 0 ? std::optional(input_size_) : std::nullopt, sample);
  if (table != nullptr) {
    collected += add_samples(std::span(outcomes).subspan(own), table->reading.input_size_, sample);
    range_size_ = std::max(range_size_, table->reading.split_size_);
  }
  const uint64_t ranges = divide_up(static_cast<uint64_t>(collected), range_size_);
  return choose_splitters(std::move(sample), std::clamp<uint64_t>(ranges, 1, most_ranges));
}

std::vector<Outcome> Scheduler::run_stage(size_t stage, ShuffledTable* table) {
  const spdlog::stopwatch watch;
  std::vector<std::string> tasks;
  if (stage == 0) tasks = reading_tasks(std::nullopt);
  if (table != nullptr)
    std::ranges::move(table->reading.reading_tasks(table->place), std::back_inserter(tasks));
  const size_t merging_tasks = stage == 0 ? 0 : ranges_;
  StageOrder order{
      Goal::shuffle, stage, merging_tasks + tasks.size(), merging_tasks, split_size_, {}, scratch_};
  if (stage + 1 < plan_.job.stages.size()) {
    order.splitters = find_splitters(order, tasks, table);
    ranges_ = order.splitters.size() + 1;
  } else {
    // A refused job still runs to its end, for the sake of its counts.
    order.goal = ledger_.refusal(total_) ? Goal::count : Goal::write;
  }
  std::vector<Outcome> outcomes = cluster_.run(order, tasks);
  uint64_t shuffled = 0;
  for (const Outcome& outcome : outcomes) shuffled += outcome.bytes_collected;
  spdlog::debug("{:6} {:.3f} s in {} tasks, {} MB to the shuffle", stage == 0 ? "read" : "merge",
                watch, outcomes.size(), shuffled / 1'000'000);
  return outcomes;
}

// Turns the origins in a task's counts, which are of splits, into those of inputs.
void Scheduler::place_origins(Tally& tally) const {
  const auto place = [&](Occurrence& each) {
    if (each.first) each.first = split_starts_.true_origin(*each.first);
  };
  place(tally.last_row);
  std::ranges::for_each(tally.reasons, place);
  std::ranges::for_each(tally.events | std::views::values, place);
  const auto by_split = std::exchange(tally.later_rejections, {});
  for (const auto& [split, count] : by_split) {
    tally.later_rejections[split_starts_.true_origin({split}).input] += count;
  }
}

// Strings the splits of each input together, which gives lines their true numbers.
void Scheduler::enter_in_ledger(std::span<Outcome> outcomes) {
  Tally so_far;
  for (Outcome& outcome : outcomes) {
    const Split* split = splits_[outcome.task - outcomes.front().task].data();
    for (auto& [tally, notes] : outcome.splits) {
      const auto [input, index, number] = *split;
      ++split;
      split_starts_.origins.push_back({static_cast<uint32_t>(input), so_far.lines});
      place_origins(tally);
      so_far.append(tally);
      const bool ends_input = (index + 1) * split_size_ >= inputs_[input].size;
      if (!ends_input) continue;
      ledger_.on_input(input, so_far, notes);
      total_.append(so_far);
      so_far = {};
    }
    if (const std::optional<TaskError>& error = outcome.error; error && error->line) {
      throw LineError(inputs_[split->input].name, so_far.lines + *error->line,
                      {error->status, error->message});
    }
    throw_any_error(outcome);
  }
  if (plan_.check) plan_.check(total_);
}

void Scheduler::take_outcomes(size_t stage, std::span<Outcome> outcomes) {
  if (stage == 0) enter_in_ledger(outcomes);
  for (Outcome& outcome : outcomes) {
    throw_any_error(outcome);
    place_origins(outcome.collected);
    total_.append(outcome.collected);
    std::ranges::move(outcome.files, std::back_inserter(pieces_));
    for (const List list : all_lists)
      std::ranges::move(outcome.listings[list], std::back_inserter(listings_[list]));
  }
  ledger_.check_names(total_);
}

// Takes the outcomes of the tasks that have read a table, lists its rejected lines, and judges it.
void Scheduler::finish_table(ShuffledTable& table, std::span<Outcome> outcomes) {
  Scheduler& reading = table.reading;
  reading.take_outcomes(0, outcomes);
  if (RowList* list = table.ledger.lists().find(List::rejects)) {
    write_saved_list(cluster_.storage(), reading.saved(List::rejects), *list);
  }
  publish_rejects_on_refusal(table.rejects,
                             [&] { judge_table(table.table, table.ledger, reading.total_); });
}

Tally Scheduler::run(std::deque<ShuffledTable>& tables) {
  const Job& job = plan_.job;
  for (size_t stage = 0; stage < job.stages.size(); ++stage) {
    const Sink* joined =
        stage + 1 < job.stages.size() ? job.collector(stage).second_source() : nullptr;
    const auto found = std::ranges::find_if(
        tables, [&](const ShuffledTable& each) { return each.table.rows == joined; });
    ShuffledTable* table = found == tables.end() ? nullptr : &*found;
    std::vector<Outcome> outcomes = run_stage(stage, table);
    std::span<Outcome> own = outcomes;
    if (table != nullptr) {
      // The tasks that read the table come last.
      const size_t table_tasks = table->reading.splits_.size();
      finish_table(*table, own.last(table_tasks));
      own = own.first(own.size() - table_tasks);
    }
    take_outcomes(stage, own);
  }
  return total_;
}

// Runs tasks that each make one file.
std::vector<StoredFile> Scheduler::make_files(Goal goal, std::span<const std::string> tasks,
                                              const std::string& scratch) {
  std::vector<StoredFile> files;
  if (tasks.empty()) return files;
  const StageOrder order{
      .goal = goal, .task_count = tasks.size(), .splitters = {}, .scratch = scratch};
  for (const Outcome& outcome : cluster_.run(order, tasks)) {
    throw_any_error(outcome);
    files.push_back(outcome.files.at(0));
  }
  return files;
}

std::vector<StoredFile> Scheduler::whole_files() {
  if (!plan_.job.part_extension) return pieces_;
  std::vector<StoredFile> files;
  // One key's pieces stand together. They need a task if they are several, or are to be compressed.
  std::vector<std::string> tasks;
  for (std::span<const StoredFile> rest = pieces_; !rest.empty();) {
    const auto end =
        std::ranges::find_if(rest, [&](auto& piece) { return piece.name != rest[0].name; });
    const std::vector<StoredFile> same(rest.begin(), end);
    if (same.size() == 1 && plan_.layout.compression.empty()) {
      files.push_back(same[0]);
    } else {
      tasks.push_back(encode(same));
    }
    rest = rest.subspan(same.size());
  }
  const spdlog::stopwatch watch;
  std::ranges::move(make_files(Goal::concatenate, tasks, scratch_), std::back_inserter(files));
  spdlog::debug("join   {:.3f} s in {} tasks", watch, tasks.size());
  return files;
}

StoredFile Scheduler::write_list(const SavedList& list, const std::string& scratch) {
  return make_files(Goal::write_list, std::array{encode(list)}, scratch).front();
}

}  // namespace mrclean::spark
