// A run on Spark has three kinds of process. The launcher is the mrclean that the user started: it
// plans the job, keeps the account and publishes the output. It starts Spark's driver, a Python
// script that runs whatever stages it is asked for. Each of their tasks starts a worker, which is a
// shipped copy of mrclean that plans the same job from the same words, and runs one part of it.

#include "cmd/spark/launcher.h"

#include <algorithm>

#include "cmd/session/resources.h"
#include "cmd/session/session.h"
#include "cmd/spark/assembly.h"
#include "cmd/spark/driver_process.h"
#include "cmd/spark/list_target.h"
#include "cmd/spark/tables.h"

namespace mrclean::spark {
namespace {

void check_usage(const std::string& command, const Settings& settings) {
  if (command == profile_command.name) {
    throw usage_error(
        "profile runs on one machine; leave out --spark, and give it a part of the data");
  }
  if (settings.output.empty() || settings.output == "-") {
    throw usage_error("--spark writes a folder; name it with -o DIR");
  }
  if (settings.inputs.empty() || std::ranges::count(settings.inputs, "-") > 0) {
    throw usage_error("Spark's executors cannot read standard input; name files or folders");
  }
  if (is_uri(settings.report)) {
    throw usage_error("--report is written on this machine; give a path in place of {}",
                      settings.report);
  }
}

// The numbers of all parts have one width, so that their names sort in their order.
std::string part_name(size_t index, size_t count, std::string_view compression) {
  constexpr size_t least_digits = 5;  // as in the names of Spark's own parts
  const size_t digits = std::max(least_digits, std::to_string(count).size());
  return fmt::format("part-{:0{}}{}", index, digits, compression);
}

void adopt_output(std::vector<StoredFile> files, const Plan& plan, const Settings& settings,
                  Assembly& folder) {
  const OutputLayout layout = plan.output_layout();
  const std::string compression = plan.compression(settings);
  for (size_t i = 0; i < files.size(); ++i) {
    files[i].name = plan.job.part_extension ? layout.path_for(files[i].name)
                                            : part_name(i, files.size(), compression);
    folder.adopt(files[i]);
  }
}

// Executors must have stopped writing before their folders are removed, however the run ends.
class StopFirst {
 public:
  explicit StopFirst(DriverProcess& driver)
      : driver_(driver), on_signal_([&driver] { driver.stop(); }) {}
  ~StopFirst() { driver_.stop(); }

 private:
  DriverProcess& driver_;
  OnFatalSignal on_signal_;
};

}  // namespace

void launch(Command& command, const Settings& settings, const std::vector<std::string>& words) {
  const spdlog::stopwatch watch;
  check_usage(words.front(), settings);
  Bundle bundle;
  add_side_inputs(bundle, shippable(local_side_inputs(command), settings));
  DriverProcess driver(settings);
  try {
    Cluster cluster(driver.channel());
    const Paths paths = find_paths(cluster, command, settings);
    ThreadPool pool(1);
    InputSet inputs(cluster.storage().as_inputs(paths.inputs), Resources(settings, {}).reading,
                    pool);
    JobSpec spec{words, {}, paths.inputs};
    const Settings planning = launcher_settings(settings, cluster, paths, spec);
    Plan plan = command.plan(inputs, planning);
    if (explain_only(plan)) return;

    check_found_files(plan, settings);
    add_side_inputs(bundle, shippable(plan.found_files, settings));

    const auto output = assemble_folder(cluster, paths.output, plan.output_layout(), settings.sync);
    const ListTarget rejects(cluster, paths.lists.rejects, settings.sync);
    const ListTarget changes(cluster, paths.lists.changes, settings.sync);
    const auto report = open_if_named(settings.report, settings.sync);
    const StopFirst stop_first(driver);

    std::deque<ShuffledTable> shuffled;
    settle_tables(plan, cluster, rejects.for_tables(), output->scratch(), shuffled, spec);
    add_program(bundle, plan, settings);
    add_time_zones(bundle);
    spec.side_copies = bundle.side_inputs;
    spec.representative_inputs = inputs.representative_inputs;
    cluster.ship(bundle, spec);
    Ledger ledger(settings, plan, inputs.list(), {rejects.local(), changes.local()});
    ledger.replaces_data = holds_data(cluster, paths.output);
    Scheduler stages(cluster, plan, inputs.list(), ledger, output->scratch());
    const Tally total = stages.run(shuffled);
    adopt_output(stages.whole_files(), plan, settings, *output);
    const PerList<Draft*> lists{rejects.fill(List::rejects, stages, ledger),
                                changes.fill(List::changes, stages, ledger)};
    conclude(settings, ledger, total, {output.get(), lists, report.get()}, watch);
  } catch (const Channel::Closed&) {
    throw driver.early_exit_error();
  }
}

}  // namespace mrclean::spark
