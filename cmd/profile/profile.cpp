#include "cmd/profile/report.h"
#include "cmd/run/job_builder.h"
#include "core/profile/profiler.h"

namespace mrclean {
namespace {

class ProfileJob final : public Command {
 public:
  void add_options(Options& options) override {
    options.begin_group("Writing");
    options.add("json", "write JSON in place of tables", json_);
    reading_.add_options(options);
  }

  Plan plan(InputSet& inputs, const Settings& settings) override {
    JobBuilder job(reading_, inputs, settings);
    const Slot late_keys = reading_.columns.empty() ? job.schema().unknown_members() : no_slot;
    auto profiler = std::make_unique<Profiler>(job.schema().find_columns("*"), late_keys);
    const auto report = [this, &inputs, &settings, &sink = *profiler](const Tally& total) {
      const Profile profile = sink.finish(total);
      const auto findings = find_faults(profile, total, reading_.dialect.decimal_mark);
      const Report found{profile, findings, inputs.list()};
      return json_ ? as_json(found) : as_tables(found, Screen::of(settings.output));
    };
    Plan plan = job.outline();
    plan.job = std::move(job).end_in(std::move(profiler), false);
    plan.report = report;
    return plan;
  }

 private:
  ReadingOptions reading_;
  bool json_ = false;
};

}  // namespace

const CommandEntry profile_command{
    "profile", "show what is in a file, and what is wrong with it", "mrclean profile orders.csv",
    "For each column: its likeliest type, its nulls, the values that do not fit the type, its\n"
    "distinct and commonest values, its least and greatest, and a histogram. Then what looks\n"
    "wrong, with the line and the option that mends it. A figure marked ~ is an estimate.",
    make_command<ProfileJob>};

}  // namespace mrclean
