#include "cmd/spark/launcher.h"

#include <algorithm>

#include "cmd/session/resources.h"
#include "cmd/session/session.h"
#include "cmd/spark/assembly.h"
#include "cmd/spark/driver_process.h"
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

// All of one width, so that their names are in order.
std::string part_name(size_t index, size_t count, std::string_view compression) {
  return fmt::format("part-{:0{}}{}", index, std::max<size_t>(5, std::to_string(count).size()),
                     compression);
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

// Where --rejects or --changes goes: to a file on this machine, or to one that an executor writes.
class ListTarget {
 public:
  ListTarget(Cluster& cluster, const Target& target, bool sync)
      : cluster_(cluster),
        local_(open_if_named(target.is_local ? target.path : "", sync)),
        remote_(target.is_local ? nullptr : assemble_file(cluster, target)) {}

  Output* local() const { return local_.get(); }

  // Writes the list from the tasks' files. Returns what is to be published, if anything.
  Draft* fill(List list, Scheduler& stages, Ledger& ledger) const {
    if (remote_) {
      remote_->adopt(stages.write_list(list, remote_->scratch()));
      return remote_.get();
    }
    if (local_)
      write_saved_list(cluster_.storage(), stages.saved(list), *ledger.lists().find(list));
    return local_.get();
  }

 private:
  Cluster& cluster_;
  std::unique_ptr<Output> local_;
  std::unique_ptr<Assembly> remote_;
};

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
  add_side_inputs(bundle, small_enough(local_side_inputs(command), settings));
  DriverProcess driver(settings);
  try {
    Cluster cluster(driver.channel());
    const Paths paths = find_paths(cluster, command, settings);
    ThreadPool pool(1);
    InputSet inputs(cluster.storage().as_inputs(paths.inputs), Resources(settings, {}).reading,
                    pool);
    JobSpec spec{words, {}, paths.inputs};
    const Settings planning = in_launcher(settings, cluster, paths, spec);
    Plan plan = command.plan(inputs, planning);
    if (explain_only(plan)) return;

    check_found_files(plan, settings);
    add_side_inputs(bundle, small_enough(plan.found_files, settings));

    const auto output = assemble_folder(cluster, paths.output, plan.output_layout(), settings.sync);
    const ListTarget rejects(cluster, paths.lists.rejects, settings.sync);
    const ListTarget changes(cluster, paths.lists.changes, settings.sync);
    const auto report = open_if_named(settings.report, settings.sync);
    const StopFirst stop_first(driver);

    std::deque<ShuffledTable> shuffled;
    settle_tables(plan, cluster, rejects.local(), output->scratch(), shuffled, spec);
    add_program(bundle, plan, settings);
    add_time_zones(bundle);
    spec.side_copies = bundle.side_inputs;
    spec.telling_inputs = inputs.telling_inputs;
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
    throw driver.last_words();
  }
}

}  // namespace mrclean::spark
