// A session runs in this order: check the paths, plan the job, open every output, read the tables
// of joins, run the stages, and publish. So whatever can be refused is refused before the work
// starts, and nothing is published until the ledger has seen the final counts.

#include "cmd/session/session.h"

#include <unistd.h>

#include <algorithm>
#include <iterator>

#include "cmd/session/progress_bar.h"
#include "cmd/session/resources.h"
#include "cmd/session/side_table.h"
#include "core/system/cpu_shares.h"
#include "core/system/machine.h"

namespace mrclean {
namespace {

bool reads_standard_input(std::span<const Input> inputs) {
  return std::ranges::count(inputs, "-", &Input::name) > 0;
}

// Publishes nothing until all is safely written, and the main output last. Any of them may be null.
// A run that has no main output to publish has failed.
void publish(std::vector<Draft*> drafts, Draft* main_output) {
  drafts.push_back(main_output);
  std::erase(drafts, nullptr);
  for (Draft* draft : drafts) draft->finish();
  const HoldSignals hold;
  for (Draft* draft : drafts) draft->publish();
  if (main_output != nullptr) outlive_signals();
}

// Returns whether the job has grown.
bool plan_stage(Plan& plan, size_t stage, const ReadTable& read, Output* rejects) {
  bool has_grown = false;
  publish_rejects_on_refusal(rejects, [&] { has_grown = plan.plan_stage(stage, read); });
  return has_grown;
}

// `inputs` are the job's own, and `side_inputs` the recipes, schemas and tables.
void check_standard_input(std::span<const Input> inputs, std::span<const Input> side_inputs) {
  if (!reads_standard_input(inputs)) return;
  if (reads_standard_input(side_inputs)) {
    throw usage_error(
        "standard input can be read only once; name the input's file, or the other's");
  }
  if (isatty(STDIN_FILENO) != 0) {
    spdlog::info("mrclean: waiting for standard input; end it with Ctrl-D, or name a file");
  }
}

std::unique_ptr<Output> open_main_output(const Plan& plan, const Settings& settings,
                                         size_t threads) {
  if (plan.job.part_extension) {
    return open_folder_output(settings.output, plan.output_layout(), settings.sync, threads);
  }
  return open_output(settings.output, settings.sync, threads, plan.layout.compression);
}

void show_cpu_shares() {
  constexpr double percent = 100;
  const CpuShares shares = cpu_shares();
  spdlog::debug("cpu    {:.3f} s: serial {:.1f}%, writing {:.1f}%, reading a stream {:.1f}%",
                shares.seconds, percent * shares.serial, percent * shares.writing,
                percent * shares.streaming);
}

// What a run needs as its plan grows.
struct RunContext {
  const Settings& settings;
  ReadTable read_table;
  Output* rejects;  // may be null
  // Opens the output on its first call, which must wait until the plan is whole.
  std::function<Output&()> output;
};

// Takes the job through the engine. Rows reach the output only if the ledger has no objection.
Tally run_job(Plan& plan, InputSet& inputs, const Workspace& space, Ledger& ledger,
              const RunContext& context) {
  const Settings& settings = context.settings;
  Job& job = plan.job;
  const bool to_standard = settings.output.empty() || settings.output == "-";
  std::vector<std::string> timings;
  Progress progress;
  std::optional<ProgressBar> bar;
  if (!settings.quiet &&
      ProgressBar::has_terminal(to_standard, reads_standard_input(inputs.list()))) {
    bar.emplace(progress, job.stages.size());
  }
  Engine engine(job, space, ledger, progress);
  const auto make_writer = [&] {
    if (plan.extend) return ResultWriter();
    return ResultWriter(context.output(), job.header, job.part_extension.has_value());
  };
  ResultWriter writer = make_writer();
  spdlog::stopwatch watch;
  engine.read(inputs, writer);
  timings.push_back(fmt::format("read   {:.3f} s on {} threads", watch, space.pool.size()));
  if (plan.check) plan.check(engine.tally());

  // A refused job still runs to its end, for the sake of its counts.
  ResultWriter nowhere;
  const auto target = [&]() -> ResultWriter& {
    ledger.check_names(engine.tally());
    return ledger.refusal(engine.tally()) ? nowhere : writer;
  };
  for (size_t stage = 1; stage < job.stages.size(); ++stage) {
    if (plan_stage(plan, stage, context.read_table, context.rejects)) {
      engine.start_sinks(stage);
      writer = make_writer();
    }
    watch.reset();
    engine.drain(stage, target());
    const Sorter& sorter = job.collector(stage - 1).sorter();
    timings.push_back(fmt::format("merge  {:.3f} s, passes {}, spilled {} MB", watch,
                                  sorter.merge_passes(), sorter.bytes_spilled() / 1'000'000));
  }
  target().finish();
  ledger.lists().finish();
  bar.reset();
  const bool is_refused = &target() == &nowhere;
  if (plan.report && !is_refused) context.output().write(plan.report(engine.tally()));
  for (const std::string& timing : timings) spdlog::debug("{}", timing);
  return engine.tally();
}

}  // namespace

std::vector<Input> check_targets(std::span<const std::string> side_inputs, const Settings& settings,
                                 std::vector<Input> inputs) {
  std::vector<std::string> arguments = settings.inputs;
  for (const std::string& path : side_inputs) {
    arguments.push_back(path);
    std::ranges::copy(list_inputs({&path, 1}), std::back_inserter(inputs));
  }
  check_paths(arguments, inputs, settings.targets());
  return inputs;
}

void print_text(std::string_view text) {
  const auto output = open_output("", /*sync=*/false);
  output->write(text);
  output->finish();
}

bool explain_only(const Plan& plan) {
  if (plan.explanation.empty()) return false;
  print_text(plan.explanation);
  return true;
}

void check_found_files(const Plan& plan, const Settings& settings) {
  if (plan.found_files.empty()) return;
  check_paths(plan.found_files, list_inputs(plan.found_files), settings.targets());
}

void publish_rejects_on_refusal(Draft* rejects, const std::function<void()>& use_table) {
  try {
    use_table();
  } catch (const Error& error) {
    if (error.status() == ExitStatus::too_many_rejects) publish({rejects}, nullptr);
    throw;
  }
}

std::unique_ptr<Output> open_if_named(const std::string& path, bool sync) {
  return path.empty() ? nullptr : open_output(path, sync);
}

void conclude(const Settings& settings, const Ledger& ledger, const Tally& total,
              const Targets& targets, const spdlog::stopwatch& watch) {
  check_balance(total);
  const std::optional<Error> refusal = ledger.final_refusal(total);
  if (targets.report != nullptr) targets.report->write(ledger.report(total));
  publish({targets.lists.rejects, targets.lists.changes, targets.report},
          refusal ? nullptr : targets.output);
  spdlog::debug("total  {:.3f} s, peak memory {} MB", watch, peak_memory() / 1'000'000);
  if (settings.verbose && settings.spark_master.empty()) show_cpu_shares();
  spdlog::info("{}", printable_lines(ledger.summary(total)));
  if (refusal) throw Error(*refusal);
  if (const std::string note = targets.output->note(); !note.empty()) {
    spdlog::info("  note: {}", note);
  }
  if (settings.quiet && ledger.says_assumptions()) {
    for (const std::string& note : ledger.assumptions(total))
      spdlog::warn("mrclean: {}", printable(note));
  }
  if (settings.quiet && total.rejected() > 0) {
    spdlog::warn("mrclean: {}", printable(ledger.warning(total)));
  }
}

void run_session(Command& command, const Settings& settings) {
  const spdlog::stopwatch watch;
  if (settings.verbose) start_measuring_cpu();
  std::vector<Input> listed = list_inputs(settings.inputs);
  const std::vector<Input> all_inputs = check_targets(command.side_inputs(), settings, listed);
  check_standard_input(listed, std::span(all_inputs).subspan(listed.size()));
  Resources resources(settings, all_inputs);
  ThreadPool pool(resources.threads);
  InputSet inputs(std::move(listed), resources.reading, pool);
  Plan plan = command.plan(inputs, settings);
  if (explain_only(plan)) return;

  check_found_files(plan, settings);
  std::unique_ptr<Output> output;
  const auto open_once = [&]() -> Output& {
    if (!output) output = open_main_output(plan, settings, pool.size());
    return *output;
  };
  // An output that cannot be written should be known before anything is read.
  if (plan.knows_output) open_once();
  const auto rejects = open_if_named(settings.rejects, settings.sync);
  const auto changes = open_if_named(settings.changes, settings.sync);
  const auto report = open_if_named(settings.report, settings.sync);

  // The tables of joins share half of the memory.
  const size_t table_memory = resources.memory / 2 / std::max<size_t>(plan.tables.size(), 1);
  const ReadTable read = [&](SideTable& table) {
    const spdlog::stopwatch table_watch;
    read_table(table, table_memory, rejects.get());
    resources.memory -= table.rows->footprint();
    spdlog::debug("table  {:.3f} s, spilled {} MB", table_watch,
                  table.rows->bytes_spilled() / 1'000'000);
  };
  plan_stage(plan, 0, read, rejects.get());
  resources.fit_to(plan.job, inputs, settings, plan.layout.compression);
  pool.shrink_to(resources.threads);

  Ledger ledger(settings, plan, inputs.list(), {rejects.get(), changes.get()});
  ledger.replaces_data = plan.needs_header && holds_data(settings.output);
  const Tally total = run_job(plan, inputs, {pool, resources.memory, resources.spill_folder},
                              ledger, {settings, read, rejects.get(), open_once});
  conclude(settings, ledger, total, {output.get(), {rejects.get(), changes.get()}, report.get()},
           watch);
}

}  // namespace mrclean
