#include "cmd/run/operations.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "cmd/run/check_steps.h"
#include "cmd/run/lookup_file.h"
#include "core/data/names.h"
#include "core/steps/aggregate_list.h"
#include "core/steps/explode.h"
#include "core/steps/row_steps.h"
#include "formats/json/object_parser.h"

namespace mrclean {
namespace {

// Reads "name", "name:desc", "name:text" or "name:text:desc".
void add_sort_keys(std::string_view item, Schema& schema, std::vector<SortKey>& keys) {
  SortKey key{no_slot, KeyOrder::natural};
  while (!schema.has(item) && !item.ends_with('`') && item.find(':') != item.npos) {
    const size_t colon = item.rfind(':');
    const size_t word = parse_choice(trim(item.substr(colon + 1)), {"asc", "desc", "text"});
    key.descending |= word == 1;
    if (word == 2) key.order = KeyOrder::text;
    item = item.substr(0, colon);
  }
  for (const Slot slot : schema.find_all(item)) keys.push_back({slot, key.order, key.descending});
}

Error two_columns_named(const std::string& name) {
  return usage_error("two columns would be named {}; give this one another, as in name=count()",
                     in_quotes(name));
}

// The planning of one stage.
class StagePlanner {
 public:
  StagePlanner(const StageOptions& options, JobBuilder& job)
      : options_(options), job_(job), schema_(job.schema()) {}

  void plan();

  template <auto make>
  void row_step(const std::string& text) {
    auto& steps = job_.steps();
    steps.push_back(make(text, schema_));
  }

  void lookup(const std::string& text) {
    auto& steps = job_.steps();
    steps.push_back(
        make_lookup(parse_lookup(text), job_.settings(), job_.reading(), schema_, job_.notes));
  }

  void explode(const std::string& text) {
    auto& steps = job_.steps();
    steps.push_back(make_explode(text, schema_, job_.field_style(), parse_json_value));
    job_.steps();  // has the new rows carry their origins
  }
  void select(const std::string& list) { schema_.select(list); }
  void drop(const std::string& list) { schema_.drop(list); }
  void rename(const std::string& list) { schema_.rename(list); }

  void keep(const std::string& which) {
    if (options_.find("dedupe") == nullptr) throw usage_error("it needs --dedupe KEYS");
    keeps_last_ = parse_choice(which, {"first", "last"}) == 1;
  }
  void over(const std::string& list) {
    if (options_.find("window") == nullptr) throw usage_error("it needs --window");
    window_keys_ = schema_.find_all(list);
    for (const Slot key : window_keys_) schema_.match_by(key);
  }

  void dedupe(const std::string& list) {
    BestRows wanted{schema_.find_all(list)};
    for (const Slot key : trim(list) == "*" ? Slots() : wanted.keys) schema_.match_by(key);
    Slots whole_row = schema_.find_all("*");
    if (schema_.unknown_members() != no_slot) whole_row.push_back(schema_.unknown_members());
    (trim(list) == "*" ? wanted.keys : wanted.whole_row) = std::move(whole_row);
    wanted.keeps_last = keeps_last_;
    job_.keep_best(std::move(wanted));
  }

  void group(const std::string& list) { group_keys_ = schema_.find_columns(list); }

  void sort(const std::string& list) {
    std::vector<SortKey> keys;
    for (const std::string_view item : split_list(list)) add_sort_keys(item, schema_, keys);
    job_.sort(keys);
  }

  void per(const std::string& list) {
    if (options_.find("top") == nullptr) throw usage_error("it needs --top N");
    per_keys_ = schema_.find_all(list);
  }

  void top(const std::string& count) {
    job_.keep_best({per_keys_, {}, parse_count(count, 1), false});
  }

 private:
  // Each with the argument that it stands in.
  using Calls = std::vector<std::pair<const Argument*, AggregateCall>>;

  void apply(std::string_view name);
  Calls calls_of(std::string_view option) const;
  void refuse_results(const StageOptions::Use& step);
  void plan_row_steps();
  std::vector<Aggregation> plan_calls(std::string_view option, const Calls& calls);
  void plan_group(std::vector<Aggregation> aggregations);
  void plan_window();

  const StageOptions& options_;
  JobBuilder& job_;
  Schema& schema_;
  const Calls aggregates_ = calls_of("agg");
  const Calls window_calls_ = calls_of("window");
  bool keeps_last_ = false;
  Slots window_keys_;
  std::vector<Column> group_keys_;
  Slots per_keys_;
};

struct Operation {
  enum class Kind : uint8_t { row_step, once, repeatable };

  std::string_view name;
  std::string_view value;
  std::string_view help;
  Kind kind;
  void (StagePlanner::*plan)(const std::string&);  // null if it is planned with another
};

using enum Operation::Kind;
using P = StagePlanner;

constexpr auto operations = std::to_array<Operation>({
    {"require", "a,b", "drop rows where one is null; '*' is all", row_step,
     &P::row_step<make_require>},
    {"fill", "a=VALUE", "replace a null", row_step, &P::row_step<make_fill>},
    {"where", "EXPR", "keep rows where it holds, and drop the others", row_step,
     &P::row_step<make_where>},
    {"check", "[NAME:]EXPR", "the same, but reject the others, and count them by rule", row_step,
     nullptr},
    {"schema", "FILE", "check the rows against a Frictionless Table Schema", row_step, nullptr},
    {"set", "a=EXPR", "add or replace a column", row_step, &P::row_step<make_set>},
    {"explode", "a=LIST", "make a row of each item of a JSON array, split() or extract_all()",
     row_step, &P::explode},
    {"lookup", "FILE:KEYS", "add a small table's other columns; a=b if its key is b", row_step,
     &P::lookup},
    {"select", "a,new=b", "choose, order and rename columns", row_step, &P::select},
    {"drop", "a,b", "remove columns", row_step, &P::drop},
    {"rename", "new=old", "rename columns, which stay in their places", row_step, &P::rename},
    {"dedupe", "KEYS", "keep the first row of each key; '*' is the whole row", once, &P::dedupe},
    {"keep", "first|last", "which row --dedupe keeps", once, &P::keep},
    {"group", "KEYS", "make one row of each key", once, &P::group},
    {"agg", "n=f(EXPR),...", "f is count, sum, min, max, mean, first or last", repeatable, nullptr},
    {"window", "a=f(EXPR),...",
     "the same on each row; also row_number, previous, fill_down, running_sum", repeatable,
     nullptr},
    {"over", "KEYS", "compute --window for each key", once, &P::over},
    {"sort", "a,b:desc,c:text", "stable; numbers, then times, then text, then nulls", once,
     &P::sort},
    {"top", "N", "keep the first N rows", repeatable, &P::top},
    {"per", "KEYS", "count --top for each key", once, &P::per},
});

const Operation& operation(std::string_view name) {
  return *std::ranges::find(operations, name, &Operation::name);
}

void StagePlanner::apply(std::string_view name) {
  if (const Argument* argument = options_.find(name)) {
    blaming(name, *argument, [&] { (this->*operation(name).plan)(argument->text); });
  }
}

// A step that names a result of this stage was surely meant to come after it.
void StagePlanner::refuse_results(const StageOptions::Use& step) {
  const auto& [name, argument] = step;
  std::map<std::string, std::string, std::less<>> refused;
  for (const auto& [option, calls] :
       {std::pair("agg", &aggregates_), std::pair("window", &window_calls_)}) {
    for (const auto& [list, call] : *calls) {
      const bool is_written_after = list < &argument && have_one_source(*list, argument);
      if (!is_written_after && (schema_.has(call.name) || name == "set" || name == "explode"))
        continue;
      refused[call.name] = fmt::format(
          "{0} is a result of --{2}, and row steps run before that.\nTo work on the result, write "
          "--{2} ... --then --{1} ...\nTo work on the rows, write --{1} ... --{2} ...",
          in_quotes(call.name), name, option);
    }
  }
  schema_.refuse_names(std::move(refused));
}

void StagePlanner::plan_row_steps() {
  const auto is_check = [](const StageOptions::Use& use) {
    return use.name == "check" || use.name == "schema";
  };
  const auto is_other_step = [&](const StageOptions::Use& use) {
    return operation(use.name).kind == Operation::Kind::row_step && !is_check(use);
  };
  for (std::span<const StageOptions::Use> rest = options_.uses(); !rest.empty();) {
    const StageOptions::Use& use = rest.front();
    const auto end = is_check(use) ? std::ranges::find_if(rest, is_other_step) : rest.begin() + 1;
    if (is_check(use)) {
      plan_checks({rest.begin(), end}, job_,
                  [this](const StageOptions::Use& check) { refuse_results(check); });
    } else if (is_other_step(use)) {
      refuse_results(use);
      blaming(use.name, use.argument,
              [&] { (this->*operation(use.name).plan)(use.argument.text); });
    }
    rest = {end, rest.end()};
  }
  schema_.refuse_names({});
}

StagePlanner::Calls StagePlanner::calls_of(std::string_view option) const {
  Calls calls;
  std::set<std::string> names;
  for (const StageOptions::Use& use : options_.uses()) {
    if (use.name != option) continue;
    blaming(option, use.argument, [&] {
      for (AggregateCall& call : parse_aggregate_list(use.argument.text, option == "window")) {
        if (!names.insert(call.name).second) throw two_columns_named(call.name);
        calls.emplace_back(&use.argument, std::move(call));
      }
    });
  }
  return calls;
}

std::vector<Aggregation> StagePlanner::plan_calls(std::string_view option, const Calls& calls) {
  std::vector<Aggregation> planned;
  ComputedInputs computed;
  for (const auto& [list, call] : calls) {
    blaming(option, *list, [&, &each = call] {
      planned.push_back(plan_aggregation(
          each, schema_, computed, [&]() -> auto& { return job_.steps(); }));
    });
  }
  return planned;
}

void StagePlanner::plan_group(std::vector<Aggregation> aggregations) {
  apply("group");
  for (const auto& [list, call] : aggregates_) {
    if (std::ranges::count(group_keys_, call.name, &Column::name) > 0)
      blaming("agg", *list, [&name = call.name] { throw two_columns_named(name); });
  }
  if (options_.find("group") != nullptr || !aggregations.empty())
    job_.group(group_keys_, std::move(aggregations));
}

void StagePlanner::plan_window() {
  const Argument* sort = options_.find("sort");
  for (const auto& [list, call] : window_calls_) {
    if (sort == nullptr || sort > list || !have_one_source(*sort, *list) ||
        !call.depends_on_order())
      continue;
    throw usage_error(
        "--window runs before --sort, though it is written after.\nTo go along the sorted rows, "
        "write --sort {0} --then --window ...\n"
        "To sort the result, write --window ... --sort {0}",
        sort->text);
  }
  std::vector<Aggregation> functions = plan_calls("window", window_calls_);
  apply("over");
  if (!functions.empty()) job_.window(window_keys_, std::move(functions));
}

void StagePlanner::plan() {
  plan_row_steps();
  std::vector<Aggregation> aggregations = plan_calls("agg", aggregates_);
  apply("keep");
  apply("dedupe");
  plan_group(std::move(aggregations));
  plan_window();
  for (const std::string_view name : {"sort", "per", "top"}) apply(name);
}

}  // namespace

void Operations::add_options(Options& options) {
  for (const Operation& each : operations) {
    options.begin_group(each.kind == row_step ? "Row steps, repeatable, in the order written"
                                              : "After those, in this order");
    options.add(fmt::format("{} {}", each.name, each.value), std::string(each.help),
                [this, &each](const Argument& argument) {
                  stages_.back().add(each.name, argument, each.kind != once);
                });
  }
  options.add("then", "begin another stage, which works on these rows",
              [this](const Argument& /*flag*/) { stages_.emplace_back(); });
}

std::vector<std::string> Operations::side_inputs() const {
  std::vector<std::string> paths;
  for (const StageOptions& stage : stages_) {
    for (const StageOptions::Use& use : stage.uses()) {
      if (use.name == "schema") paths.push_back(use.argument.text);
      if (use.name == "lookup")
        blaming(use.name, use.argument,
                [&] { paths.push_back(parse_lookup(use.argument.text).file); });
    }
  }
  return paths;
}

void Operations::plan(JobBuilder& job) const {
  for (const StageOptions& stage : stages_) {
    StagePlanner(stage, job).plan();
    job.end_stage();
  }
}

}  // namespace mrclean
