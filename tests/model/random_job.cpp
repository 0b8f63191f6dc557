#include "tests/model/random_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace naive {
namespace {

using mrclean::Trial;

Texts some_columns(Trial& trial, Texts columns) {
  const size_t count = trial.dice.between(1, 2);
  while (columns.size() > count) columns.erase(columns.begin() + trial.dice.below(columns.size()));
  if (trial.dice.percent(50)) std::ranges::reverse(columns);
  return columns;
}

// The results' names end in `tag`.
Row fold(const Table& table, std::vector<Row>& rows, const Texts& keys, const std::string& summed,
         const std::string& picked, const std::string& tag) {
  Row result;
  for (const char* name : {"sum", "mean", "min", "max", "first", "last"})
    result[name + tag].kind = Value::null;
  std::vector<Number> numbers;
  for (Row& row : rows) {
    for (const std::string& key : keys) {
      if (row[key].kind < result[key].kind) result[key] = row[key];
    }
    if (const auto n = table.number_in(row[summed])) numbers.push_back(*n);
    if (table.is_null(row[picked])) continue;
    if (result["first" + tag].text.empty()) result["first" + tag] = row[picked];
    result["last" + tag] = row[picked];
  }
  for (const auto& key : keys) result[key].kind = std::min(result[key].kind, Value::null);
  result["rows" + tag] = number_value(rows.size() * one);
  result["count" + tag] = number_value(numbers.size() * one);
  if (numbers.empty()) return result;
  const Number sum = std::accumulate(numbers.begin(), numbers.end(), Number{0});
  result["sum" + tag] = number_value(sum);
  result["mean" + tag] = number_value(mean(sum, numbers.size()));
  result["min" + tag] = number_value(std::ranges::min(numbers));
  result["max" + tag] = number_value(std::ranges::max(numbers));
  return result;
}

// The figures that need all of a group's values. Their names end in `tag`.
std::string value_calls(const std::string& summed, const std::string& picked,
                        const std::string& tag) {
  return fmt::format(R"(mid{0}=median({1}),distinct{0}=count_distinct({2}),mode{0}=mode({2}),)"
                     R"(all{0}=join(substr({2}, 1, 1), "+"))",
                     tag, summed, picked);
}

Object value_figures(const Table& table, const std::vector<Row*>& rows, const std::string& summed,
                     const std::string& picked, const std::string& tag) {
  std::vector<Number> numbers;
  std::map<std::string, size_t> counts;
  Texts initials;
  for (Row* row : rows) {
    const Value& value = (*row)[picked];
    if (const auto number = table.number_in((*row)[summed])) numbers.push_back(*number);
    if (!table.is_null(value)) ++counts[value.text];
    const auto is_inside = [](char c) { return (c & 0xC0) == 0x80; };
    if (!value.text.empty())
      initials.emplace_back(value.text.begin(),
                            std::find_if_not(value.text.begin() + 1, value.text.end(), is_inside));
  }
  Value mode{"", Value::null};
  size_t most = 0;
  for (Row* row : rows) {
    const Value& value = (*row)[picked];
    if (table.is_null(value) || counts[value.text] <= most) continue;
    mode = value;
    most = counts[value.text];
  }
  std::ranges::sort(numbers);
  std::optional<Number> median;
  if (!numbers.empty())
    median = (numbers[(numbers.size() - 1) / 2] + numbers[numbers.size() / 2]) / 2;
  return {{"mid" + tag, number_value(median)},
          {"distinct" + tag, number_value(counts.size() * one)},
          {"mode" + tag, mode},
          {"all" + tag, {join(initials, "+"), initials.empty() ? Value::null : Value::string}}};
}

class Gatherings {
 public:
  Gatherings(Trial& trial, Table& table) : trial_(trial), table_(table) {}

  void add_one();

 private:
  void begin(const std::string& kind);
  void add_either_way(const Texts& lead, const Texts& companion);
  void dedupe();
  void group();
  void pivot();
  std::vector<std::vector<Row>> take_groups(const Texts& keys);
  void end_groups(const Texts& keys);
  void window();
  void sort();
  void top();

  Trial& trial_;
  Table& table_;
  std::string last_kind_;
  size_t last_end_ = 0;  // in the words
};

}  // namespace

RandomRowSteps::RandomRowSteps(Trial& trial, Table& table) : trial_(trial), table_(table) {
  std::vector<Row> rows = std::exchange(table.rows, {});  // steps keep a copy of the table
  steps_.resize(trial.dice.below(4));
  for (size_t i = 0; i < steps_.size(); ++i) {
    steps_[i] = choose_row_step(trial, table);
    if (trial.words.end()[-2] != "--check") continue;
    rules_[i] = trial.words.back();
    if (trial.dice.percent(50))
      trial.words.back().insert(0, (rules_[i] = trial.dice.pick({"one", "two"})) + ": ");
  }
  for (Row& row : rows) apply(std::move(row));
}

void RandomRowSteps::apply(Row row, size_t step) const {
  if (step == steps_.size()) return table_.rows.push_back(std::move(row));
  Fate fate = rules_.contains(step) ? Fate{} : steps_[step](row);
  for (size_t check = step; rules_.contains(check); step = check++) {
    const Fate own = steps_[check](row);
    if (fate.reason.empty()) fate = own;
    if (!own.reason.empty() && std::ranges::count(fate.failed, rules_.at(check)) == 0)
      fate.failed.push_back(rules_.at(check));
  }
  if (!trial_.account.keeps(row.source, fate)) return;
  if (row.parts.empty()) return apply(std::move(row), step + 1);
  trial_.account.add(row.parts.size() - 1);
  for (const Object& part : row.parts) apply({part, row.source}, step + 1);
}

void add_random_steps(Trial& trial, Table& table) {
  Gatherings gatherings(trial, table);
  for (size_t count = trial.dice.size({0, 1, 2, 2, 3, 4, 6}); count > 0; --count) {
    gatherings.add_one();
    if (trial.dice.percent(50)) RandomRowSteps(trial, table);
  }
}

void Gatherings::add_one() {
  const size_t choice = trial_.dice.below(10);
  if (choice >= 8) {
    begin("join");
    join_random_table(trial_, table_, some_columns(trial_, table_.columns));
    last_end_ = trial_.words.size();
    return;
  }
  if (choice == 0) {
    dedupe();
  } else if (choice == 1 && !table_.numeric.empty()) {
    group();
  } else if (choice == 7 && table_.columns.size() > 1 && table_.rows.size() < 300) {
    pivot();
  } else if (choice == 2) {
    window();
  } else if (choice == 3) {
    top();
  } else {
    sort();
  }
  last_end_ = trial_.words.size();
  trial_.account.gather();
}

// --then is needed between neighbours that would be read as one, and is harmless elsewhere.
void Gatherings::begin(const std::string& kind) {
  const std::string before = trial_.words.size() == last_end_ ? last_kind_ : "";
  if (before == kind || (before == "top" && kind == "sort") || trial_.dice.percent(10))
    trial_.add_words({"--then"});
  last_kind_ = kind;
}

void Gatherings::add_either_way(const Texts& lead, const Texts& companion) {
  const bool leads = trial_.dice.percent(70);
  trial_.add_words(leads ? lead : companion);
  trial_.add_words(leads ? companion : lead);
}

void Gatherings::dedupe() {
  begin("dedupe");
  const bool whole = trial_.dice.percent(40);
  const Texts keys = whole ? table_.columns : some_columns(trial_, table_.columns);
  const bool keeps_last = trial_.dice.percent(30);
  add_either_way({"--dedupe", whole ? "*" : join(keys, ",")},
                 keeps_last ? Texts{"--keep", "last"} : Texts{});
  if (keeps_last) std::ranges::reverse(table_.rows);
  std::set<Texts> seen;
  trial_.account.merge(std::erase_if(table_.rows, [&](Row& row) {
    const bool has_key =
        std::ranges::any_of(keys, [&](auto& key) { return !table_.is_null(row[key]); });
    Texts identity = texts_of(row, has_key ? keys : table_.columns);
    if (!has_key && !whole) identity.emplace_back("no key");
    return !seen.insert(identity).second;
  }));
  if (keeps_last) std::ranges::reverse(table_.rows);
}

void Gatherings::group() {
  begin("group");
  const Texts keys = trial_.dice.percent(10) ? Texts{} : some_columns(trial_, table_.columns);
  const std::string picked = any_of(trial_, table_.columns);
  const std::string tag = std::to_string(trial_.words.size());
  const std::string summed = any_of(trial_, table_.numeric);
  std::erase_if(table_.rows, [&](Row& row) {
    return !trial_.account.keeps(row.source, table_.needs_number(row, summed));
  });
  add_either_way(
      keys.empty() ? Texts{} : Texts{"--group", join(keys, ",")},
      {"--agg", fmt::format("rows{0}=count(),count{0}=count({1}),sum{0}=sum({1}),mean{0}=mean({1}),"
                            "min{0}=min({1}),max{0}=max({1}),first{0}=first({2}),last{0}=last({2})",
                            tag, summed, picked)});

  // The model's numbers have no room for half of their last place.
  const bool needs_values =
      trial_.dice.percent(50) && std::ranges::all_of(table_.rows, [&](Row& row) {
        return table_.number_in(row[summed]).value_or(0) % 2 == 0;
      });
  if (needs_values) trial_.add_words({"--agg", value_calls(summed, picked, tag)});

  std::vector<std::vector<Row>> groups = take_groups(keys);
  for (const char* name : {"rows", "count", "sum", "mean", "min", "max"})
    table_.set(name + tag, true);
  for (const char* name : {"first", "last"}) table_.set(name + tag, false);
  if (needs_values) {
    for (const char* name : {"mid", "distinct", "mode", "all"}) table_.set(name + tag, false);
  }
  for (std::vector<Row>& rows : groups) {
    Row& result = table_.rows.emplace_back(fold(table_, rows, keys, summed, picked, tag));
    std::vector<Row*> members;
    for (Row& row : rows) members.push_back(&row);
    if (needs_values) result.values.merge(value_figures(table_, members, summed, picked, tag));
  }
  end_groups(keys);
}

// Leaves the table only its keys, and no rows.
std::vector<std::vector<Row>> Gatherings::take_groups(const Texts& keys) {
  // Keys of equal rank, such as 7 and 007, stay apart: the shorter comes first.
  using Key = std::vector<std::pair<size_t, std::string>>;
  std::map<Key, std::vector<Row>> by_key;
  if (keys.empty()) by_key[{}];
  if (keys.empty() && table_.rows.empty()) trial_.account.add_empty_total();
  for (Row& row : table_.rows) {
    Key key;
    for (const std::string& text : texts_of(row, keys)) key.emplace_back(text.size(), text);
    trial_.account.merge(by_key[key].empty() ? 0 : 1);
    by_key[key].push_back(row);
  }
  table_.columns = keys;
  table_.blamed_as.clear();
  std::erase_if(table_.numeric, [&](const std::string& name) { return !table_.has(name); });
  table_.rows.clear();
  std::vector<std::vector<Row>> groups;
  for (auto& [key, rows] : by_key) groups.push_back(std::move(rows));
  return groups;
}

void Gatherings::end_groups(const Texts& keys) {
  std::ranges::stable_sort(table_.rows, {}, [&](const Row& row) {
    std::vector<Rank> ranks;
    for (const std::string& name : keys) ranks.push_back(table_.rank_of(row.values.at(name)));
    return ranks;
  });
  for (size_t i = 0; i < table_.rows.size(); ++i)
    table_.rows[i].source = {"", R"("row":)" + json_of(table_.rows[i], table_.columns), i};
}

void Gatherings::pivot() {
  begin("group");
  const Texts keys = some_columns(trial_, table_.columns);
  const std::string picked = any_of(trial_, table_.columns);
  const std::string tag = std::to_string(trial_.words.size());
  const auto label_of = [&](Row& row) {
    return (row[picked].text.starts_with('k') ? "k" : "o") + tag;
  };
  trial_.add_words(
      {"--set", fmt::format(R"(label{0}=if({1} ~ "^k", "k{0}", "o{0}"))", tag, picked)});
  std::set<std::string> found;
  for (Row& row : table_.rows) found.insert(label_of(row));
  const bool is_listed = trial_.dice.percent(40);
  const Texts labels = is_listed ? Texts{"z" + tag, "k" + tag} : Texts(found.begin(), found.end());
  trial_.add_words({"--group", join(keys, ","), "--pivot",
                    "label" + tag + (is_listed ? '=' + join(labels, ",") : ""), "--agg",
                    "count()"});

  for (std::vector<Row>& rows : take_groups(keys)) {
    Row& result = table_.rows.emplace_back(fold(table_, rows, keys, picked, picked, tag));
    for (const std::string& label : labels) {
      const auto count = std::ranges::count(rows, label, label_of);
      result[label] = number_value(count > 0 ? std::optional(count * one) : std::nullopt);
    }
  }
  for (const std::string& label : labels) table_.set(label, true);
  end_groups(keys);
}

void Gatherings::window() {
  begin("window");
  const Texts keys = trial_.dice.percent(30) ? Texts{} : some_columns(trial_, table_.columns);
  const std::string picked = any_of(trial_, table_.columns);
  const std::string tag = std::to_string(trial_.words.size());
  const bool has_totals = trial_.dice.percent(60);
  trial_.add_words(
      {"--window",
       fmt::format("i{0}=row_number(),before{0}=previous({1}),{1}=fill_down({1})", tag, picked)});
  if (has_totals)
    trial_.add_words(
        {"--window",
         fmt::format(
             "run{0}=running_sum(try(num({1}))),sum{0}=sum(try(num({1}))),last{0}=last({1})", tag,
             picked)});
  const bool looks_ahead = trial_.dice.percent(50);
  if (looks_ahead)
    trial_.add_words(
        {"--window", fmt::format("after{0}=next({1}),kinds{0}=count_distinct({1})", tag, picked)});
  if (!keys.empty()) trial_.add_words({"--over", join(keys, ",")});

  std::map<Texts, std::vector<Row*>> groups;
  for (Row& row : table_.rows) groups[texts_of(row, keys)].push_back(&row);
  for (const auto& [key, rows] : groups) {
    const Value kinds = value_figures(table_, rows, picked, picked, "").at("distinct");
    for (size_t i = 0; i < rows.size(); ++i) {
      Value after = i + 1 < rows.size() ? (*rows[i + 1])[picked] : Value{};
      after.kind = std::min(after.kind, Value::null);
      (*rows[i])["after" + tag] = after;
      (*rows[i])["kinds" + tag] = kinds;
    }
    Value before{"", Value::null};
    Value latest = before;
    std::optional<Number> sum;
    Number count = 0;
    for (Row* each : rows) {
      Row& row = *each;
      Value& value = row[picked];
      value.kind = std::min(value.kind, Value::null);
      if (const auto number = table_.number_in(value)) sum = sum.value_or(0) + *number;
      row["i" + tag] = number_value(count += one);
      row["run" + tag] = number_value(sum);
      row["before" + tag] = std::exchange(before, value);
      if (!table_.is_null(value)) latest = value;
      if (!latest.text.empty()) value = latest;
    }
    for (Row* row : rows)
      std::tie((*row)["sum" + tag], (*row)["last" + tag]) = std::pair(number_value(sum), latest);
  }
  table_.set("i" + tag, true);
  table_.set("before" + tag, false);
  table_.set(picked, false);
  if (has_totals) {
    for (const char* name : {"run", "sum", "last"}) table_.set(name + tag, false);
  }
  if (looks_ahead) {
    for (const char* name : {"after", "kinds"}) table_.set(name + tag, false);
  }
}

void Gatherings::sort() {
  begin("sort");
  Texts items;
  // A stable sort by each key, from the last to the first.
  for (const std::string& column : some_columns(trial_, table_.columns)) {
    const std::string order = trial_.dice.pick({"", "", ":desc", ":text", ":text:desc"});
    items.insert(items.begin(), column + order);
    std::vector<std::pair<Rank, Row>> ranked;
    for (Row& row : table_.rows) {
      const Value value = row[column];
      ranked.emplace_back(
          order.starts_with(":text") ? Rank{0, {0, value.text}} : table_.rank_of(value),
          std::move(row));
    }
    const auto comes_first = [descending = order.ends_with(":desc")](const Rank& a, const Rank& b) {
      return descending && a.first == b.first ? b < a : a < b;
    };
    std::ranges::stable_sort(ranked, comes_first, &std::pair<Rank, Row>::first);
    table_.rows.clear();
    for (auto& [rank, row] : ranked) table_.rows.push_back(std::move(row));
  }
  trial_.add_words({"--sort", join(items, ",")});
}

void Gatherings::top() {
  begin("top");
  const size_t limit = trial_.dice.size({1, 3, 40, 700});
  const Texts keys = trial_.dice.percent(40) ? Texts{} : some_columns(trial_, table_.columns);
  add_either_way({"--top", std::to_string(limit)},
                 keys.empty() ? Texts{} : Texts{"--per", join(keys, ",")});
  std::map<Texts, size_t> counts;
  std::erase_if(table_.rows, [&](Row& row) {
    const bool is_cut = ++counts[texts_of(row, keys)] > limit;
    if (is_cut) trial_.account.cut_by_top();
    return is_cut;
  });
}

}  // namespace naive
