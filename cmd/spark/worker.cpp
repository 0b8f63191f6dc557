#include "cmd/spark/worker.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "cmd/command_line.h"
#include "cmd/session/resources.h"
#include "cmd/spark/saved_list.h"
#include "cmd/spark/shuffle.h"
#include "cmd/spark/splits.h"
#include "cmd/spark/tables.h"
#include "core/engine/engine.h"
#include "core/output/compress.h"

namespace mrclean::spark {
namespace {

// An executor's other cores run other tasks.
constexpr size_t threads = 1;
constexpr uint64_t bytes_read_for_sample = uint64_t{1} << 20;

JobSpec read_job_spec() { return decode<JobSpec>(File::open(JobSpec::file_name).read_all()); }

// One task. It plans the whole job as the launcher did, and then runs its part of one stage.
class Worker final : private Observer {
 public:
  Worker(Channel& channel, StageOrder order, Outcome& outcome)
      : channel_(channel),
        storage_(channel),
        order_(std::move(order)),
        outcome_(outcome),
        spec_(read_job_spec()),
        line_(find_command(spec_.words.at(0))),
        settings_(parse_settings()),
        inputs_(storage_.as_inputs(spec_.inputs), Resources(settings_, {}).reading, pool_),
        plan_(make_plan()) {
    read_shipped_tables(plan_, spec_);
  }

  void run(std::string_view task) {
    if (order_.goal == Goal::concatenate) {
      concatenate(decode<std::vector<StoredFile>>(task));
    } else if (order_.goal == Goal::write_list) {
      write_list(decode<SavedList>(task));
    } else {
      run_stage(task);
    }
  }

 private:
  // Thrown to end the reading early.
  struct SampleIsRead {};

  // The constructor calls these two, each once the members that it uses are ready.
  Settings parse_settings() {
    line_.parse(std::span(spec_.words).subspan(1), spec_.side_copies);
    return task_settings(line_.settings(), spec_, storage_);
  }
  Plan make_plan() {
    inputs_.only_inputs_to_survey = spec_.representative_inputs;
    return line_.command().plan(inputs_, settings_);
  }

  bool is_reading_task() const { return outcome_.task >= order_.merging_tasks; }

  void run_stage(std::string_view task) {
    name_splits(inputs_, order_.split_size);
    Job& job = plan_.job;
    Engine engine(job, workspace(), *this, progress_);
    const bool in_parts = job.part_extension.has_value();
    std::unique_ptr<Output> output;
    ResultWriter writer;
    if (order_.goal == Goal::write) {
      // The pieces of a key's file are compressed when they are joined.
      output = compressed(new_files(), in_parts ? "" : plan_.compression(settings_));
      const bool is_first_task = outcome_.task == 0;
      if (!in_parts && is_first_task) output->write({});  // even no rows make one part
      const bool has_header = in_parts || is_first_task;
      writer = {*output, has_header ? job.header : "", in_parts};
    }
    if (is_reading_task()) {
      const auto reading = decode<ReadingTask>(task);
      if (reading.table) {
        read_table_splits(*plan_.tables.at(*reading.table), reading);
      } else {
        read(engine, inputs_, reading, writer);
      }
    } else {
      import_records(channel_, job.collector(order_.stage - 1));
      engine.drain(order_.stage, writer, first_position(outcome_.task, order_.task_count));
      outcome_.collected = engine.tally();
    }
    writer.finish();
    if (output) output->finish();
    for (const List list : all_lists) listings_[list].finish();
    if (order_.goal == Goal::sample) sample_records(job.collector(order_.stage), outcome_);
    if (order_.goal == Goal::shuffle)
      export_records(job.collector(order_.stage), order_.splitters, channel_, outcome_);
  }

  Workspace workspace() {
    Resources resources(settings_, {});
    resources.memory = task_memory(settings_);
    resources.threads = threads;
    resources.fit_to(plan_.job, inputs_, settings_, plan_.layout.compression);
    return {pool_, resources.memory, resources.spill_folder};
  }

  std::unique_ptr<Output> new_files() {
    return std::make_unique<ScratchFiles>(storage_, order_.scratch, outcome_.files);
  }

  void name_splits(const InputSet& inputs, uint64_t split_size) {
    names_of_splits_.clear();
    for (const std::vector<Split>& splits : cut_into_tasks(inputs.list(), split_size)) {
      for (const Split& split : splits) names_of_splits_.push_back(inputs.list()[split.input].name);
    }
  }

  void read(Engine& engine, InputSet& inputs, const ReadingTask& task, ResultWriter& writer) {
    std::vector<Input> list;
    for (const Split& split : task.splits)
      list.push_back(input_for_split(inputs.list()[split.input], split.index, task.split_size,
                                     inputs.settings().skip_last > 0));
    InputSet mine(std::move(list), inputs.settings(), pool_);
    if (!task.splits.empty()) mine.number_from(task.splits.front().number, task.split_count);
    try {
      engine.read(mine, writer);
    } catch (const SampleIsRead&) {
      engine.end_rows(0);
    }
    outcome_.bytes_read = progress_.bytes;
  }

  // The rows go to the join's table. The stage's collector takes them from there when it is told
  // that its own rows have ended.
  void read_table_splits(SideTable& table, const ReadingTask& task) {
    constexpr size_t table_memory = size_t{16} << 20;
    const Job& job = table.plan.job;
    name_splits(*table.inputs, task.split_size);
    renderer_.emplace(job);
    Engine engine(job, {pool_, table_memory, table.resources->spill_folder}, *this, progress_);
    ResultWriter nowhere;
    read(engine, *table.inputs, task, nowhere);
    plan_.job.collector(order_.stage).end_rows(0);
  }

  // Every piece begins with the header, which only the first may keep.
  void concatenate(const std::vector<StoredFile>& pieces) {
    const std::unique_ptr<Output> whole =
        compressed_in_parts(new_files(), plan_.layout.compression, threads);
    whole->begin_part(pieces.front().name);
    for (const StoredFile& piece : pieces) {
      const bool is_first = &piece == pieces.data();
      storage_.copy(piece, is_first ? 0 : plan_.job.header.size(), *whole);
    }
    whole->finish();
  }

  void write_list(const SavedList& saved) {
    const std::unique_ptr<Output> output =
        begin_list(new_files(), settings_.path_of(saved.list), storage_, saved.table_lines);
    const ListRenderer renderer(plan_.job, inputs_.list());
    RowList list(settings_, renderer, *output);
    write_saved_list(storage_, saved, list);
    output->finish();
  }

  std::string_view input_name(uint32_t split) const override { return names_of_splits_[split]; }
  bool wants_discards() const override {
    return !settings_.rejects.empty() && order_.goal != Goal::sample;
  }
  void render(ChunkResult& result) const override { renderer_->render(result); }
  PendingWrite on_result(const ChunkResult& result) override {
    if (order_.goal != Goal::sample) {
      for (const List list : all_lists) save_listing(result.listings[list], listings_[list]);
    } else if (is_reading_task() && progress_.bytes >= bytes_read_for_sample) {
      throw SampleIsRead();
    }
    return [] {};
  }
  void on_input(size_t /*split*/, const Tally& tally, std::span<const std::string> notes) override {
    outcome_.splits.push_back({tally, {notes.begin(), notes.end()}});
  }

  Channel& channel_;
  Storage storage_;
  StageOrder order_;
  Outcome& outcome_;
  JobSpec spec_;
  CommandLine line_;
  Settings settings_;
  ThreadPool pool_{threads};
  InputSet inputs_;
  Plan plan_;
  Progress progress_;
  std::vector<std::string_view> names_of_splits_;
  std::optional<ListRenderer> renderer_{plan_.job};
  PerList<ScratchFiles> listings_{{storage_, order_.scratch, outcome_.listings.rejects},
                                  {storage_, order_.scratch, outcome_.listings.changes}};
};

}  // namespace

void run_worker() {
  File socket = File::inherited(STDIN_FILENO, "standard input");
  if (!S_ISSOCK(socket.status().st_mode)) {
    throw usage_error("only Spark starts {}; give --spark to a task", worker_command);
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // Spark ends a task by killing its Python
  Channel channel(std::move(socket));
  const Channel::Fields assignment = channel.ask({"assignment"});
  auto order = decode<StageOrder>(assignment.at(0));
  Outcome outcome;
  outcome.task = parse_count(assignment.at(1), 0);
  const std::string task(assignment.at(2));
  try {
    Worker(channel, std::move(order), outcome).run(task);
  } catch (const SystemError&) {
    throw;
  } catch (const LineError& error) {
    outcome.error = {error.status(), error.cause.what(), error.line};
  } catch (const Error& error) {
    outcome.error = {error.status(), error.what(), std::nullopt};
  }
  channel.tell({"outcome", encode(outcome)});
}

}  // namespace mrclean::spark
