#include <algorithm>

#include "cmd/command.h"
#include "cmd/run/arrangement.h"
#include "cmd/run/lookup_file.h"
#include "cmd/run/recipe.h"
#include "cmd/run/user_format.h"
#include "cmd/run/writing.h"
#include "core/base/error.h"
#include "core/steps/row_steps.h"

namespace mrclean {
namespace {

struct RowStep {
  std::string option;
  Argument argument;
};

class UserJob final : public Command {
 public:
  void add_options(Options& options) override {
    options.begin_group("Row steps, repeatable, in the order written");
    const auto add_step = [&](const std::string& name, const std::string& value, std::string help) {
      options.add(name + " " + value, std::move(help), [this, name](const Argument& argument) {
        steps_.push_back({name, argument});
      });
    };
    add_step("require", "a,b", "drop rows where one is null; '*' is all");
    add_step("fill", "a=VALUE", "replace a null");
    add_step("where", "EXPR", "keep rows where it holds, and drop the others");
    add_step("check", "EXPR", "the same, but reject the others");
    add_step("set", "a=EXPR", "add or replace a column");
    add_step("lookup", "FILE:KEY", "add a small table's other columns");
    add_step("select", "a,new=b", "choose, order and rename columns");
    arrangement_.add_options(options);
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
    for (const RowStep& step : steps_) {
      if (step.option != "lookup") continue;
      blaming("lookup", step.argument,
              [&] { paths.push_back(parse_lookup(step.argument.text).file); });
    }
    return paths;
  }

  Plan plan(InputSet& inputs, const Settings& settings) override {
    if (arrangement_.splits() && (settings.output.empty() || settings.output == "-")) {
      throw usage_error("--split-by writes a folder; name it with -o DIR");
    }
    Plan plan;
    auto format = std::make_unique<UserFormat>(reading_, inputs);
    try {
      plan_job(*format, settings, plan.job);
    } catch (const Error& error) {
      if (format->knows_columns() || error.status() != ExitStatus::usage) throw;
      plan.job = {};
      plan_empty_job(*format, plan.job);
    }
    plan.job.format = std::move(format);
    add_reading_advice(plan);
    plan.day_first_advice = R"(If the day comes first, write time(x, "%d/%m/%Y %H:%M").)";
    plan.advice[Reason::bad_time] = R"(Give the pattern, as in time(x, "%d/%m/%y %H:%M").)";
    plan.advice[Reason::bad_number] =
        "Compare text with a \"quoted\" value, declare a word for no value with --null, or check "
        "the column's place with --columns.";
    plan.advice[Reason::out_of_range] = "A number has too many digits, or is divided by zero.";
    plan.advice[Reason::check] = "To drop such rows without failing, write --where for --check.";
    return plan;
  }

 private:
  std::unique_ptr<Step> make_step(const RowStep& step, Schema& schema,
                                  const Settings& settings) const {
    const std::string& text = step.argument.text;
    if (step.option == "select") {
      schema.select(text);
      return nullptr;
    }
    if (step.option == "lookup") {
      LookupTable table = parse_lookup(text);
      table.file = settings.side_path(table.file);
      load_lookup(table, settings.encoding, reading_.trim);
      return make_lookup(table, schema);
    }
    const auto make = step.option == "require" ? make_require
                      : step.option == "fill"  ? make_fill
                      : step.option == "where" ? make_where
                      : step.option == "check" ? make_check
                                               : make_set;
    return make(text, schema, reading_.dialect);
  }

  void plan_job(UserFormat& format, const Settings& settings, Job& job) {
    Schema schema = format.make_schema();
    for (const RowStep& step : steps_) {
      blaming(step.option, step.argument, [&] {
        if (auto made = make_step(step, schema, settings)) job.steps.push_back(std::move(made));
      });
    }
    const bool selects = std::ranges::count(steps_, "select", &RowStep::option) > 0;
    const bool chooses = selects || arrangement_.groups();
    const bool from_json = format.kind() == InputKind::jsonl;
    const auto output_kind = [&] {
      return writing_.kind_for(settings.output, format.kind(), schema.columns().size());
    };
    const bool to_json = output_kind() == OutputKind::jsonl;
    const bool carries_late_keys =
        from_json && (chooses ? !selects && arrangement_.dedupes_whole_rows() : to_json);
    const Slot other_members = carries_late_keys ? schema.add_slot() : no_slot;
    arrangement_.find_columns(schema, reading_.dialect, other_members, job);
    format.use(schema, chooses ? LateColumns::ignored : LateColumns::refused, other_members);

    const bool has_names = (format.had_header() || from_json) && output_kind() != OutputKind::lines;
    job.encoder = make_encoder(output_kind(), schema.columns(), writing_.header.value_or(has_names),
                               chooses ? no_slot : other_members);
    arrangement_.add_collectors(reading_.dialect, job);
    if (arrangement_.splits()) job.part_extension = extension_for(output_kind());
    job.slot_names = schema.slot_names();
  }

  // Input with no rows has no names to check the job against, and is a success.
  void plan_empty_job(UserFormat& format, Job& job) const {
    format.use(format.make_schema(), LateColumns::refused);
    job.encoder = make_encoder(OutputKind::jsonl, {}, false, no_slot);
    if (arrangement_.splits()) job.part_extension = "";
  }

  std::vector<std::string> recipes_;
  ReadingOptions reading_;
  std::vector<RowStep> steps_;
  Arrangement arrangement_;
  WritingOptions writing_;
};

}  // namespace

const CommandEntry run_command{
    "run", "filter, compute, de-duplicate, group, sort and split",
    "mrclean run hotels.csv --require stars --where 'score >= 4' --dedupe '*' \\\n"
    "    --group city --agg 'n=count(),rooms=sum(rooms)' --sort rooms:desc --top 10",
    "An EXPR has columns (`Start Time` in backquotes), numbers, \"text\", + - * / %,\n"
    "== != < <= > >=, and, or, not, x in (...), x ~ \"regex\", and the functions if,\n"
    "coalesce, is_null, len, substr, trim, upper, lower, concat, replace, extract,\n"
    "split, num, round, abs, time and format_time.",
    make_command<UserJob>};

}  // namespace mrclean
