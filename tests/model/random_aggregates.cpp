// The model of --group, --pivot and --window.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "tests/model/random_gatherings.h"

namespace naive {
namespace {

// The row of one group, with its keys and its simple aggregates. Their names end in `tag`.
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
    const auto continues_character = [](char c) { return (c & 0xC0) == 0x80; };
    if (!value.text.empty())
      initials.emplace_back(
          value.text.begin(),
          std::find_if_not(value.text.begin() + 1, value.text.end(), continues_character));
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

}  // namespace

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
      count += one;
      row["i" + tag] = number_value(count);
      row["run" + tag] = number_value(sum);
      row["before" + tag] = before;
      before = value;
      if (!table_.is_null(value)) latest = value;
      if (!latest.text.empty()) value = latest;
    }
    for (Row* row : rows) {
      (*row)["sum" + tag] = number_value(sum);
      (*row)["last" + tag] = latest;
    }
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

}  // namespace naive
