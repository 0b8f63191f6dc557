#include "cmd/spark/worker.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "cmd/cli/command_line.h"
#include "cmd/cli/options.h"
#include "cmd/session/ledger.h"
#include "cmd/spark/discards.h"
#include "cmd/spark/shuffle.h"
#include "core/io/compress.h"

namespace mrclean::spark {
namespace {

// An executor's other cores run other tasks.
constexpr size_t threads = 1;
constexpr uint64_t default_memory = uint64_t{384} << 20;
constexpr uint64_t bytes_read_for_sample = uint64_t{1} << 20;

JobSheet read_job_sheet() {
  const File file = File::open(JobSheet::file_name);
  std::string bytes(static_cast<size_t>(file.status().st_size), '\0');
  file.read_at(bytes.data(), bytes.size(), 0);
  return decode<JobSheet>(bytes);
}

CommandLine& parsed(CommandLine& line, const JobSheet& sheet) {
  line.parse(std::span(sheet.words).subspan(1), sheet.side_copies);
  return line;
}

class Worker final : private ReadObserver {
 public:
  Worker(Channel& channel, Order order, Outcome& outcome)
      : channel_(channel),
        storage_(channel),
        order_(std::move(order)),
        outcome_(outcome),
        sheet_(read_job_sheet()),
        line_(find_command(sheet_.words.at(0))),
        settings_(parsed(line_, sheet_).settings()),
        inputs_(storage_.as_inputs(sheet_.inputs), {settings_.encoding}, crew_),
        plan_(line_.command().plan(inputs_, settings_)) {}

  void run(std::string_view task) {
    if (order_.goal == Goal::join) return join(decode<std::vector<StoredFile>>(task));
    if (order_.goal == Goal::list_rejects)
      return list_rejects(decode<std::vector<DiscardFile>>(task));

    Job& job = plan_.job;
    Engine engine(job, workspace(), progress_, KeyRange{outcome_.task, order_.task_count});
    const bool in_parts = job.part_extension.has_value();
    std::unique_ptr<Output> output = std::make_unique<NoOutput>();
    if (order_.goal == Goal::write) {
      output = new_files(in_parts ? "" : settings_.output);
      if (!in_parts && outcome_.task == 0) output->write({});  // even no rows make one part
    }
    ParcelWriter writer(*output, in_parts || outcome_.task == 0 ? job.encoder->header() : "",
                        in_parts);
    if (order_.phase == 0) {
      read(engine, decode<std::vector<Split>>(task), writer);
    } else {
      import_records(channel_, *job.collectors[order_.phase - 1]);
      engine.drain(order_.phase - 1, writer);
      outcome_.collected = engine.tally();
    }
    writer.finish();
    output->finish();
    if (order_.goal == Goal::sample) sample_records(*job.collectors[order_.phase], outcome_);
    if (order_.goal == Goal::shuffle) {
      export_records(*job.collectors[order_.phase], order_.splitters, channel_, outcome_);
    }
  }

 private:
  Workspace workspace() {
    return {crew_, settings_.memory.value_or(default_memory),
            Resources(settings_, {}).spill_folder};
  }

  // Compressed if the name says so.
  std::unique_ptr<Output> new_files(std::string_view target) {
    return compress_by_name(
        std::make_unique<ScratchFiles>(storage_, order_.scratch, outcome_.files), target);
  }

  void read(Engine& engine, std::vector<Split> splits, ParcelWriter& writer) {
    InputSet mine(inputs_, std::move(splits), order_.split_size);
    engine.read(mine, writer, *this);
    outcome_.bytes_read = progress_.bytes;
    discards_.finish();
    if (!discard_files_.empty()) outcome_.discards = discard_files_.front();
  }

  // Every piece begins with the header.
  void join(const std::vector<StoredFile>& pieces) {
    const std::unique_ptr<Output> whole = new_files("");
    whole->begin_part(pieces.front().name);
    for (const StoredFile& piece : pieces) {
      storage_.copy(piece, &piece == pieces.data() ? 0 : plan_.job.encoder->header().size(),
                    *whole);
    }
    whole->finish();
  }

  void list_rejects(const std::vector<DiscardFile>& files) {
    const std::unique_ptr<Output> rejects = new_files(settings_.rejects);
    rejects->write({});
    Ledger ledger(settings_, plan_, inputs_.list(), rejects.get());
    replay_discards(storage_, files, ledger);
    rejects->finish();
  }

  bool knows_line_numbers() const override { return false; }
  bool has_enough() const override {
    return order_.goal == Goal::sample && progress_.bytes >= bytes_read_for_sample;
  }
  bool wants_discards() const override {
    return !settings_.rejects.empty() && order_.goal != Goal::sample;
  }
  void on_discards(size_t split, uint64_t first_line, std::span<const Discard> all) override {
    if (!all.empty()) save_discards(split, first_line, all, discards_);
  }
  void on_input(size_t /*split*/, const Tally& tally, std::span<const std::string> notes) override {
    outcome_.splits.push_back({tally, {notes.begin(), notes.end()}});
  }

  Channel& channel_;
  Storage storage_;
  Order order_;
  Outcome& outcome_;
  JobSheet sheet_;
  CommandLine line_;
  const Settings& settings_;
  Crew crew_{threads};
  InputSet inputs_;
  Plan plan_;
  Progress progress_;
  std::vector<StoredFile> discard_files_;
  ScratchFiles discards_{storage_, order_.scratch, discard_files_};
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
  auto order = decode<Order>(assignment.at(0));
  Outcome outcome;
  outcome.task = parse_count(assignment.at(1), 0);
  const std::string task(assignment.at(2));
  try {
    Worker(channel, std::move(order), outcome).run(task);
  } catch (const SystemError&) {
    throw;
  } catch (const LineError& error) {
    outcome.fault = {error.status(), error.what(), error.line()};
  } catch (const Error& error) {
    outcome.fault = {error.status(), error.what(), std::nullopt};
  }
  channel.tell({"outcome", encode(outcome)});
}

}  // namespace mrclean::spark
