#include <algorithm>
#include <iterator>

#include "cmd/run/operations.h"
#include "cmd/run/recipe.h"

namespace mrclean {
namespace {

class UserJob final : public Command {
 public:
  void add_options(Options& options) override {
    operations_.add_options(options);
    options.add("split-by COLUMN", "at the end, write a file for each value, in -o DIR",
                [this](const Argument& column) { split_by_ = column; });
    reading_.add_options(options);
    writing_.add_options(options);
    options.begin_group("Files");
    options.add("f,recipe FILE", "take options from a file, or an installed recipe",
                [this, &options](const Argument& name) {
                  apply_recipe(recipes_.emplace_back(find_recipe(name.text)), options);
                });
  }

  std::vector<std::string> side_inputs() const override {
    std::vector<std::string> paths = recipes_;
    std::ranges::move(operations_.side_inputs(), std::back_inserter(paths));
    return paths;
  }

  Plan plan(InputSet& inputs, const Settings& settings) override {
    if (split_by_ && (settings.output.empty() || settings.output == "-")) {
      throw usage_error("--split-by writes a folder; name it with -o DIR");
    }
    return plan_job(reading_, inputs, settings, [this](JobBuilder& job) {
      operations_.plan(job);
      const Slot part = find_part(job.schema());
      Plan plan = job.outline();
      plan.job = std::move(job).write(writing_, part);
      return plan;
    });
  }

 private:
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
  Operations operations_;
  std::optional<Argument> split_by_;
  WritingOptions writing_;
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
