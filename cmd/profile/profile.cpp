#include <algorithm>
#include <array>
#include <iterator>

#include "cmd/profile/column_names.h"
#include "cmd/profile/report.h"
#include "cmd/run/planner.h"
#include "cmd/run/recipe.h"
#include "cmd/run/writing.h"
#include "cmd/run/written_job.h"
#include "core/profile/profiler.h"

namespace mrclean {
namespace {

// Adds a column for each plain value within the JSON of column `name`. An array's first element
// stands for them all.
void add_nested_columns(const std::string& name, const KeyTree& keys, Schema& schema,
                        std::vector<Column>& columns) {
  constexpr size_t most_columns_in_all = 1000;
  if (keys.children.size() > most_keys_of_record) return;
  for (const KeyTree& child : keys.children) {
    const std::string path = name + '.' + (child.key.empty() ? "0" : child.key);
    if (columns.size() >= most_columns_in_all || schema.has(path) ||
        child.key.find('.') != std::string::npos)
      continue;
    if (child.children.empty()) columns.push_back({path, schema.find(path)});
    add_nested_columns(path, child, schema, columns);
  }
}

// Gives a separator as a recipe spells it, where a line could not hold it as it is.
std::string spelled_separator(const std::string& separator) {
  if (separator == "\t") return "tab";
  if (separator == " ") return "space";
  if (separator == "\x01") return "\\x01";
  return separator;
}

class ProfileJob final : public Command {
 public:
  void add_options(Options& options) override {
    options.begin_group("Writing");
    add_form("json", "write JSON in place of tables", Form::json, options);
    add_form("suggest", "write a recipe that mends what was found", Form::recipe, options);
    add_form("html", "write one web page, which needs no network", Form::html, options);
    add_form("table-schema", "write a Table Schema that the input passes", Form::schema, options);
    reading_.add_options(options);
    options.begin_group("Files");
    options.add("f,recipe FILE", "profile the rows that a recipe would write",
                [this, &options](const Argument& name) {
                  apply(recipes_.emplace_back(find_recipe(name.text)), options);
                });
    options.on_each([this](const Option& option, const Argument& argument) {
      if (option.group == "Reading" || option.name == "encoding" || option.name == "max-rejects")
        remember(option, argument);
    });
  }

  std::vector<std::string> side_inputs() const override {
    std::vector<std::string> paths = recipes_;
    std::ranges::move(steps_.side_inputs(), std::back_inserter(paths));
    return paths;
  }

  Plan plan(InputSet& inputs, const Settings& settings) override {
    if (form_options_.size() > 1)
      throw usage_error("--{} and --{} do not go together", form_options_[0], form_options_[1]);
    if (form_ == Form::recipe && !unspellable_.empty())
      throw usage_error(
          "a recipe cannot hold this --{}, as it has a line break or spaces around it",
          unspellable_);
    const auto bind_end = [this, &inputs, &settings](Binder& binder, Plan& plan) {
      keep_separator(binder.input_shape());
      bind_profiler(binder);
      plan.job.numbers_lines = true;
      const Dialect dialect = binder.schema().type(ValueType::field).dialect();
      plan.report = [this, &inputs, &settings, dialect](const Tally& total) {
        return report(total, dialect, inputs.list(), settings);
      };
    };
    return plan_job({steps_.operations(), bind_end}, reading_, inputs, settings);
  }

 private:
  enum class Form : uint8_t { tables, json, recipe, html, schema };

  void add_form(const std::string& name, std::string help, Form form, Options& options) {
    options.add(name, std::move(help), [this, name, form](const Argument& /*none*/) {
      if (form != form_) form_options_.push_back(name);
      form_ = form;
    });
  }

  std::string report(const Tally& total, const Dialect& dialect, std::span<const Input> inputs,
                     const Settings& settings) const {
    const Profile profile = profiler_->finish();
    const FindingContext context{profile, dialect, /*follows_recipe=*/!recipes_.empty()};
    const Findings findings =
        find_faults(context, total, [this](const auto& work) { profiler_->for_each_column(work); });
    return written({profile, findings, inputs}, settings);
  }

  std::string written(const Report& report, const Settings& settings) const {
    const bool has_recipe = !report.findings.empty() && unspellable_.empty();
    switch (form_) {
      case Form::json: return as_json(report);
      case Form::recipe: return as_recipe(report, given_);
      case Form::html: return as_html(report, has_recipe ? as_recipe(report, given_) : "");
      case Form::schema: return as_table_schema(report.profile);
      case Form::tables: break;
    }
    return as_tables(report, Screen::of(settings.output));
  }

  // A recipe may have any option of `run`, but those that say where its rows go mean nothing here.
  void apply(const std::string& recipe, const Options& own) {
    constexpr auto shared = std::to_array<std::string_view>(
        {"encoding", "max-rejects", "memory", "threads", "tmp-dir"});
    Options all;
    steps_.add_options(all);
    WritingOptions writing;
    writing.add_options(all);
    const decltype(Option::take) ignore = [](const Argument& /*argument*/) {};
    all.add("split-by COLUMN", "", ignore);
    for (const Option& option : own.all()) {
      const bool takes_effect =
          option.group == "Reading" || std::ranges::count(shared, option.name) > 0;
      all.add(option.name + ' ' + option.value, "", takes_effect ? option.take : ignore);
    }
    all.on_each(
        [this](const Option& option, const Argument& argument) { remember(option, argument); });
    apply_recipe(recipe, all);
    steps_.end_step();
  }

  // Keeps an option as a line for the suggested recipe.
  void remember(const Option& option, const Argument& argument) {
    if (option.name == "null" && argument.text.empty()) {
      given_.emplace_back(no_null_words);
      return;
    }
    const std::string text =
        option.name.ends_with("delimiter") ? spelled_separator(argument.text) : argument.text;
    if (trim(text) != text || std::ranges::any_of(text, is_line_end)) unspellable_ = option.name;
    given_.push_back(text.empty() ? option.name : option.name + ' ' + text);
  }

  // Has the suggested recipe write the input's separator, so that clean rows stay as they were.
  void keep_separator(const InputShape& input) {
    const bool is_usual =
        input.separator.empty() || input.separator == "," || is_space(input.separator[0]);
    if (!is_usual && recipes_.empty())
      given_.push_back("out-delimiter " + spelled_separator(input.separator));
  }

  void bind_profiler(Binder& binder) {
    Schema& schema = binder.schema();
    std::vector<Column> columns;
    Slots whole_row;
    LateKeyFinder late_key_finder;
    // The nested columns are no names of the user's, so the job need not check that a row has them.
    const size_t names_to_watch = schema.audit().nested_names.size();
    for (const Column& column : schema.find_columns("*")) {
      columns.push_back(column);
      whole_row.push_back(column.slot);
      const KeyTree* keys = schema.keys_of(column.slot);
      if (schema.is_json()) {
        late_key_finder.parents.push_back(
            {column.name, column.slot, keys != nullptr ? *keys : KeyTree()});
      }
      if (keys != nullptr) add_nested_columns(column.name, *keys, schema, columns);
    }
    schema.audit().nested_names.resize(names_to_watch);
    if (reading_.columns.empty()) late_key_finder.unknown_members = schema.unknown_members();

    std::vector<ProfiledColumn> profiled;
    for (const auto& [name, slot] : columns) {
      profiled.push_back({.name = name,
                          .slot = slot,
                          .may_be_code = profiled.empty() || is_named_as_key(name),
                          .is_for_schema = form_ == Form::schema});
      late_key_finder.column_names.insert(name);
    }
    const auto make = [=, this](const std::vector<SortKey>& /*order*/, const Carried& /*none*/) {
      auto profiler = std::make_unique<Profiler>(profiled, whole_row, late_key_finder);
      profiler_ = profiler.get();
      return profiler;
    };
    binder.gather({plan::Gathering::Input::in_order, plan::Gathering::Output::renumbered, make},
                  /*needs_origins=*/true);
  }

  ReadingOptions reading_;
  WrittenJob steps_;
  Profiler* profiler_ = nullptr;  // the job owns it
  std::vector<std::string> recipes_;
  std::vector<std::string> given_;  // the options, as the lines of a recipe
  std::string unspellable_;         // the name of an option that a recipe cannot hold
  Form form_ = Form::tables;
  std::vector<std::string> form_options_;  // more than one is a usage error
};

}  // namespace

const CommandEntry profile_command{
    "profile", "show what is in a file, and what is wrong with it",
    "mrclean profile orders.csv\nmrclean profile orders.csv --suggest >clean.recipe\n"
    "mrclean profile orders.csv --html -o orders.html",
    "What looks wrong, with its first line and the step that mends it. Then for each\n"
    "column: its likeliest type, its nulls, the values that do not fit the type, its\n"
    "distinct and commonest values, its least and greatest, and a histogram. A figure\n"
    "marked ~ is an estimate.",
    make_command<ProfileJob>};

}  // namespace mrclean
