#include <algorithm>
#include <iterator>

#include "cmd/run/planner.h"
#include "cmd/run/recipe.h"
#include "cmd/run/splitting.h"
#include "cmd/run/writing.h"
#include "cmd/run/written_job.h"

namespace mrclean {
namespace {

// For output that writes each null word as a null. Has the run stop if NA may be a country's code.
void guard_codes(Binder& binder) {
  Schema& schema = binder.schema();
  for (const Column& column : schema.columns()) {
    std::optional<CodeColumn> codes =
        schema.watch().watch_codes(column.name, schema.type_of(column.slot));
    if (!codes) continue;
    schema.use(column.slot);
    binder.add_step(make_step([counter = std::move(*codes), slot = column.slot](Batch& batch) {
      counter.count(batch.text(slot), batch.rows(), batch);
    }));
  }
}

class UserJob final : public Command {
 public:
  void add_options(Options& options) override {
    steps_.add_options(options);
    schemas_.add_options(options);
    splitting_.add_options(options);
    reading_.add_options(options);
    writing_.add_options(options);
    options.begin_group("Files");
    options.add("f,recipe FILE", "take options from a file, or an installed recipe",
                [this, &options](const Argument& name) {
                  apply_recipe(recipes_.emplace_back(find_recipe(name.text)), options);
                  steps_.end_step();
                });
    options.add("explain", "show how the input is read and each step's columns; run nothing",
                explains_);
  }

  std::vector<std::string> side_inputs() const override {
    std::vector<std::string> paths = recipes_;
    std::ranges::move(steps_.side_inputs(), std::back_inserter(paths));
    return paths;
  }

  Plan plan(InputSet& inputs, const Settings& settings) override {
    splitting_.check(settings);
    const bool is_folder = splitting_.splits() || !settings.spark_master.empty();
    if (!is_folder && !explains_) writing_.check_compression(settings.output);
    const auto bind_end = [this](Binder& binder, Plan& plan) { bind_output(binder, plan); };
    return plan_job({steps_.operations(), bind_end, explains_, schemas_}, reading_, inputs,
                    settings);
  }

 private:
  void bind_output(Binder& binder, Plan& plan) const {
    Schema& schema = binder.schema();
    const Slot part = splitting_.bind(binder, plan.layout);
    if (writing_.has_backslashes) guard_codes(binder);
    const OutputFormat& format = writing_.format_for(binder.settings().output, binder.input_shape(),
                                                     schema.columns().size());
    std::shared_ptr<const Encoder> encoder =
        writing_.make_encoder(format, binder.input_shape(), schema);
    plan.job.header = encoder->header();
    plan.layout.compression = writing_.compression;
    if (part != no_slot) plan.job.part_extension = format.extension;
    binder.writes_late_keys = !format.style && schema.is_json();
    binder.write({std::move(encoder), part});
  }

  std::vector<std::string> recipes_;
  ReadingOptions reading_;
  WrittenJob steps_;
  SchemaOptions schemas_;
  SplitOptions splitting_;
  WritingOptions writing_;
  bool explains_ = false;
};

}  // namespace

const CommandEntry run_command{
    "run", "filter, compute, de-duplicate, group, sort and split",
    "mrclean run hotels.csv --require stars --where 'score >= 4' --dedupe '*' \\\n"
    "    --group city --agg 'n=count(),rooms=sum(rooms)' --sort rooms:desc --top 10",
    "An EXPR has columns (`Start Time` in backquotes), numbers, \"text\", + - * / %,\n"
    "== != < <= > >=, and, or, not, x in (...), x ~ \"regex\", and functions.",
    make_command<UserJob>};

}  // namespace mrclean
