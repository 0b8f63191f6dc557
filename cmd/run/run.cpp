#include <algorithm>
#include <iterator>

#include "cmd/run/planner.h"
#include "cmd/run/recipe.h"
#include "cmd/run/writing.h"
#include "cmd/run/written_job.h"

namespace mrclean {
namespace {

class UserJob final : public Command {
 public:
  void add_options(Options& options) override {
    steps_.add_options(options);
    options.add("split-by COLUMN", "at the end, write a file for each value, in -o DIR",
                [this](const Argument& column) { split_by_ = column; });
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
    if (split_by_ && (settings.output.empty() || settings.output == "-")) {
      throw usage_error("--split-by writes a folder; name it with -o DIR");
    }
    const auto bind_end = [this](Binder& binder, Plan& plan) { bind_output(binder, plan.job); };
    return plan_job({steps_.operations(), bind_end, explains_}, reading_, inputs, settings);
  }

 private:
  void bind_output(Binder& binder, Job& job) const {
    Schema& schema = binder.schema();
    const Slot part = find_part(schema);
    const OutputFormat& format = writing_.format_for(binder.settings().output, binder.input_shape(),
                                                     schema.columns().size());
    std::shared_ptr<const Encoder> encoder =
        writing_.make_encoder(format, binder.input_shape(), schema);
    job.header = encoder->header();
    if (part != no_slot) job.part_extension = format.extension;
    binder.writes_late_keys = !format.style && schema.is_json();
    binder.write({std::move(encoder), part});
  }

  Slot find_part(Schema& schema) const {
    if (!split_by_) return no_slot;
    Slots slots;
    blaming("split-by", *split_by_, [&] { slots = schema.find_all(split_by_->text); });
    if (slots.size() == 1) return slots.front();
    throw usage_error(
        "--split-by takes one column; join several with --set 'key=concat(a, \"-\", b)'");
  }

  std::vector<std::string> recipes_;
  ReadingOptions reading_;
  WrittenJob steps_;
  std::optional<Argument> split_by_;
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
