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

using MakeStep = std::unique_ptr<Step> (*)(std::string_view, Schema&, const Dialect&);

struct StepKind {
  const char* option;
  const char* value;
  const char* help;
  MakeStep make;  // null for the two that need more than that
};

constexpr auto step_kinds = std::to_array<StepKind>({
    {"require", "a,b", "drop rows where one is null; '*' is all", make_require},
    {"fill", "a=VALUE", "replace a null", make_fill},
    {"where", "EXPR", "keep rows where it holds, and drop the others", make_where},
    {"check", "EXPR", "the same, but reject the others", make_check},
    {"set", "a=EXPR", "add or replace a column", make_set},
    {"lookup", "FILE:KEY", "add a small table's other columns", nullptr},
    {"select", "a,new=b", "choose, order and rename columns", nullptr},
});

struct RowStep {
  std::string option;
  MakeStep make;
  Argument argument;
};

class UserJob final : public Command {
 public:
  void add_options(Options& options) override {
    options.begin_group("Row steps, repeatable, in the order written");
    for (const StepKind& kind : step_kinds) {
      options.add(fmt::format("{} {}", kind.option, kind.value), kind.help,
                  [this, kind](const Argument& argument) {
                    steps_.push_back({kind.option, kind.make, argument});
                  });
    }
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
    plan_job(*format, settings, plan.job);
    plan.job.format = std::move(format);
    add_reading_advice(plan);
    plan.decimal_point = reading_.dialect.decimal_point;
    plan.day_first_advice = R"(If the day comes first, write time(x, "%d/%m/%Y %H:%M").)";
    plan.advice[Reason::bad_time] = R"(Give the pattern, as in time(x, "%d/%m/%y %H:%M").)";
    plan.advice[Reason::bad_number] =
        "It is needed as a number. Read a date with time(x), compare text with a \"quoted\" value, "
        "or declare a word for no value with --null.";
    plan.advice[Reason::out_of_range] = "A number has too many digits, or is divided by zero.";
    plan.advice[Reason::check] = "To drop such rows without failing, write --where for --check.";
    return plan;
  }

 private:
  void add_step(const RowStep& step, Schema& schema, const Settings& settings, Job& job) const try {
    const std::string& text = step.argument.text;
    if (step.make != nullptr) {
      job.steps.push_back(step.make(text, schema, reading_.dialect));
    } else if (step.option == "lookup") {
      LookupTable table = parse_lookup(text);
      table.file = settings.side_path(table.file);
      load_lookup(table, settings.encoding, reading_.trim);
      job.steps.push_back(make_lookup(table, schema));
    } else {
      schema.select(text);
    }
  } catch (const Error& error) {
    if (!arrangement_.groups() || !std::string_view(error.what()).starts_with("unknown column"))
      throw;
    throw usage_error(
        "{}\nRow steps come before --agg. To work on its results, pipe them into another run.",
        error.what());
  }

  void plan_job(UserFormat& format, const Settings& settings, Job& job) {
    Schema schema = format.make_schema();
    for (const RowStep& step : steps_) {
      blaming(step.option, step.argument, [&] { add_step(step, schema, settings, job); });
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

    const bool has_names = format.knows_columns() && (format.had_header() || from_json) &&
                           output_kind() != OutputKind::lines;
    job.encoder = make_encoder(output_kind(), schema.columns(), writing_.header.value_or(has_names),
                               chooses ? no_slot : other_members);
    arrangement_.add_collectors(reading_.dialect, job);
    if (arrangement_.splits()) job.part_extension = extension_for(output_kind());
    job.slot_names = schema.slot_names();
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
