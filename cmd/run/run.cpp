#include <algorithm>
#include <functional>
#include <iterator>

#include "cmd/run/kept_files.h"
#include "cmd/run/planner.h"
#include "cmd/run/recipe.h"
#include "cmd/run/splitting.h"
#include "cmd/run/writing.h"
#include "cmd/run/written_job.h"

namespace mrclean {
namespace {

// The `run` command: a job whose steps the user writes.
class UserJob final : public Command {
 public:
  void add_options(Options& options) override {
    steps_.add_options(options);
    options.begin_group("With --schema");
    schemas_.add_options(options);
    options.begin_group("Splitting into a folder");
    splitting_.add_options(options);
    reading_.add_options(options);
    writing_.add_options(options);
    options.begin_group("Files");
    options.add("f,recipe FILE", "take options from a file, or an installed recipe",
                [this, &options](const Argument& name) {
                  const std::string path = find_recipe(name.text);
                  recipes_.push_back(path);
                  apply_recipe(path, options);
                  steps_.end_step();
                });
    options.add("explain", "show the reading and each step's columns; run nothing", explains_);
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
    if (writing_.has_backslashes) {
      // Each null word is written as \N, which must not happen to Namibia's code.
      for (const Column& column : schema.columns()) binder.guard_codes(column);
    }
    const OutputFormat& format = writing_.format_for(binder.settings().output, binder.input_shape(),
                                                     schema.columns().size());
    std::shared_ptr<const Encoder> encoder =
        writing_.make_encoder(format, binder.input_shape(), schema);
    plan.job.header = encoder->header();
    plan.layout.compression = writing_.compression;
    if (part != no_slot) plan.job.part_extension = format.extension;
    // Empty input shows no columns, and has no rows that could differ from the old ones.
    if (plan.layout.old_files == OldFiles::kept && !binder.input_shape().columns.names.empty()) {
      plan.layout.check_kept_file = std::bind_front(
          &FileShape::check_old_file, file_shape(format, plan.job.header, part, schema));
    }
    binder.writes_late_keys = !format.style && schema.is_json();
    binder.write({std::move(encoder), part});
  }

  // `key` is the slot by which the rows are spread over the files.
  FileShape file_shape(const OutputFormat& format, const std::string& header, Slot key,
                       const Schema& schema) const {
    FileShape shape{.columns = {},
                    .header = header,
                    .syntax = writing_.syntax_of(format),
                    .ending = std::string(format.extension) + writing_.compression};
    // JSON rows keep the keys that they came with, and in lines a value may hold a tab.
    if (format.style == TableStyle::lines || (!format.style && schema.is_json())) {
      shape.has_fixed_columns = false;
    }
    const bool writes_values_as_they_are = !writing_.has_backslashes &&
                                           format.style != TableStyle::excel_csv &&
                                           format.style != TableStyle::lines;
    for (const Column& column : schema.columns()) {
      if (column.slot == key && splitting_.names_files_by_key() && writes_values_as_they_are) {
        shape.key_column = shape.columns.size();
      }
      shape.columns.push_back(column.name);
    }
    return shape;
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
    "run", "filter, compute, join, de-duplicate, group, sort and split",
    "mrclean run hotels.csv --require stars --where 'score >= 4' --dedupe '*' \\\n"
    "    --group city --agg 'n=count(),rooms=sum(rooms)' --sort rooms:desc --top 10",
    "An EXPR has columns (`Start Time` in backquotes), numbers, \"text\", + - * / %,\n"
    "== != < <= > >=, and, or, not, x in (...), x ~ \"regex\", and functions.",
    make_command<UserJob>};

}  // namespace mrclean
