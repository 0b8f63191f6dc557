#include "cmd/command.h"
#include "cmd/profile/report.h"
#include "cmd/run/user_format.h"
#include "core/profile/profiler.h"
#include "formats/json/encoder.h"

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
    auto format = std::make_unique<UserFormat>(reading_, inputs);
    Schema schema = format->make_schema();
    schema.find_all("*");
    const std::vector<std::string> names = schema.slot_names();
    const bool keys_may_come = format->kind() == InputKind::jsonl && reading_.columns.empty();
    const Slot late_keys = keys_may_come ? schema.add_slot() : no_slot;
    format->use(schema, LateColumns::ignored, late_keys);

    const auto render = [this, &inputs, &settings](const Profile& profile, const Tally& total) {
      const auto findings = find_faults(profile, total, reading_.dialect.decimal_point);
      const Report report{profile, findings, inputs.list()};
      return json_ ? as_json(report) : as_tables(report, Screen::of(settings.output));
    };
    auto profiler = std::make_unique<Profiler>(names, late_keys, reading_.dialect, render);
    Plan plan;
    plan.check = [&collector = *profiler](const Tally& total) { collector.set_total(total); };
    plan.job.format = std::move(format);
    plan.job.slot_names = schema.slot_names();
    plan.job.collectors.push_back(std::move(profiler));
    plan.job.encoder = make_json_encoder({}, no_slot);  // has no header, and is given no row
    add_reading_advice(plan);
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
