#include <algorithm>
#include <array>
#include <iterator>
#include <map>

#include "cmd/profile/report.h"
#include "cmd/run/planner.h"
#include "cmd/run/recipe.h"
#include "cmd/run/writing.h"
#include "cmd/run/written_job.h"
#include "core/profile/profiler.h"

namespace mrclean {
namespace {

// An object with very many keys is a map, and one of an array stands for them all.
void add_nested_columns(const std::string& name, const KeyTree& keys, Schema& schema,
                        std::vector<Column>& columns) {
  constexpr size_t most_keys = 100;
  constexpr size_t most_columns_in_all = 1000;
  if (keys.children.size() > most_keys) return;
  for (const KeyTree& child : keys.children) {
    const std::string path = name + '.' + (child.key.empty() ? "0" : child.key);
    if (columns.size() >= most_columns_in_all || schema.has(path) ||
        child.key.find('.') != std::string::npos)
      continue;
    if (child.children.empty()) columns.push_back({path, schema.find(path)});
    add_nested_columns(path, child, schema, columns);
  }
}

class ProfileJob final : public Command {
 public:
  void add_options(Options& options) override {
    options.begin_group("Writing");
    options.add("json", "write JSON in place of tables", json_);
    options.add("suggest", "write a recipe that mends what was found", suggests_);
    reading_.add_options(options);
    options.begin_group("Files");
    options.add("f,recipe FILE", "profile the rows that a recipe would write",
                [this, &options](const Argument& name) {
                  apply(recipes_.emplace_back(find_recipe(name.text)), options);
                });
    options.on_each([this](const Option& option, const Argument& argument) {
      if (option.group == "Reading" || option.name == "encoding") remember(option, argument);
    });
  }

  std::vector<std::string> side_inputs() const override {
    std::vector<std::string> paths = recipes_;
    std::ranges::move(steps_.side_inputs(), std::back_inserter(paths));
    return paths;
  }

  Plan plan(InputSet& inputs, const Settings& settings) override {
    if (json_ && suggests_) throw usage_error("--json and --suggest do not go together");
    const auto bind_end = [this, &inputs, &settings](Binder& binder, Plan& plan) {
      keep_layout(binder.input_shape());
      bind_profiler(binder);
      plan.job.numbers_lines = true;
      plan.report = [this, &inputs, &settings,
                     dialect =
                         binder.schema().type(ValueType::field).dialect()](const Tally& total) {
        const Profile profile = profiler_->finish();
        const Findings findings = find_faults({profile, dialect, !recipes_.empty()}, total);
        const Report report{profile, findings, inputs.list()};
        return suggests_ ? as_recipe(report, given_, !recipes_.empty())
               : json_   ? as_json(report)
                         : as_tables(report, Screen::of(settings.output));
      };
    };
    return plan_job({steps_.operations(), bind_end}, reading_, inputs, settings);
  }

 private:
  // A recipe may have any option of `run`. Those that say where its rows go mean nothing here.
  void apply(const std::string& recipe, const Options& own) {
    constexpr auto shared = std::to_array<std::string_view>(
        {"encoding", "max-rejects", "memory", "threads", "tmp-dir"});
    Options all;
    steps_.add_options(all);
    WritingOptions writing;
    writing.add_options(all);
    all.add("split-by COLUMN", "", [](const Argument&) {});
    for (const Option& option : own.all()) {
      const bool counts = option.group == "Reading" || std::ranges::count(shared, option.name) > 0;
      all.add(
          option.name + ' ' + option.value, "", counts ? option.take : [](const Argument&) {});
    }
    all.on_each(
        [this](const Option& option, const Argument& argument) { remember(option, argument); });
    apply_recipe(recipe, all);
    steps_.end_step();
  }

  void remember(const Option& option, const Argument& argument) {
    const std::map<std::string, std::string> unseen{
        {"\t", "tab"}, {" ", "space"}, {"\x01", "\\x01"}};
    const bool is_separator = option.name.ends_with("delimiter") && unseen.contains(argument.text);
    // To name no word at all, a recipe names one that no field is.
    const std::string text = is_separator ? unseen.at(argument.text)
                             : option.name == "null" && argument.text.empty() ? "(no word)"
                                                                              : argument.text;
    if (trim(text) != text || std::ranges::any_of(text, is_line_end)) unspellable_ = option.name;
    given_.push_back(text.empty() ? option.name : option.name + ' ' + text);
  }

  // So that the recipe reads as the profile did, and writes clean rows as they were.
  void keep_layout(const InputShape& input) {
    if (suggests_ && !unspellable_.empty())
      throw usage_error(
          "a recipe cannot hold this --{}, as it has a line break or spaces around it",
          unspellable_);
    if (input.lacks_header) given_.emplace_back("no-header");
    const bool is_usual =
        input.separator.empty() || input.separator == "," || is_space(input.separator[0]);
    if (!is_usual && recipes_.empty())
      given_.push_back("out-delimiter " + (input.separator == "\x01" ? "\\x01" : input.separator));
  }

  void bind_profiler(Binder& binder) {
    Schema& schema = binder.schema();
    std::vector<Column> columns;
    Slots whole_row;
    const size_t names_to_watch = schema.watch().nested_names.size();
    for (const Column& column : schema.find_columns("*")) {
      whole_row.push_back(columns.emplace_back(column).slot);
      if (const KeyTree* keys = schema.keys_of(column.slot))
        add_nested_columns(column.name, *keys, schema, columns);
    }
    schema.watch().nested_names.resize(names_to_watch);
    const Slot late_keys = reading_.columns.empty() ? schema.unknown_members() : no_slot;
    std::vector<ProfiledColumn> profiled;
    for (const auto& [name, slot] : columns)
      profiled.push_back({name, slot, profiled.empty() || is_named_as_key(name)});
    const auto make = [=, this](const std::vector<SortKey>& /*order*/, const Carried& /*none*/) {
      auto profiler = std::make_unique<Profiler>(profiled, whole_row, late_keys);
      profiler_ = profiler.get();
      return profiler;
    };
    binder.gather({plan::Gathering::Input::in_order, plan::Gathering::Output::renumbered, make},
                  /*needs_origins=*/true);
  }

  ReadingOptions reading_;
  WrittenJob steps_;
  Profiler* profiler_ = nullptr;  // which the job owns
  std::vector<std::string> recipes_;
  std::vector<std::string> given_;  // the options, as the lines of a recipe
  std::string unspellable_;
  bool json_ = false;
  bool suggests_ = false;
};

}  // namespace

const CommandEntry profile_command{
    "profile", "show what is in a file, and what is wrong with it",
    "mrclean profile orders.csv\nmrclean profile orders.csv --suggest >clean.recipe",
    "What looks wrong, with its first line and the step that mends it. Then for each column: its\n"
    "likeliest type, its nulls, the values that do not fit the type, its distinct and commonest\n"
    "values, its least and greatest, and a histogram. A figure marked ~ is an estimate.",
    make_command<ProfileJob>};

}  // namespace mrclean
