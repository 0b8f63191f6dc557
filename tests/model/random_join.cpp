#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tests/model/random_job.h"

namespace naive {
namespace {

using mrclean::Trial;

// A join's table, and how it is read.
struct RandomTable {
  std::string path;
  Texts lines;                                      // for --with
  std::vector<std::pair<Texts, std::string>> rows;  // the keys, and the one other column
};

// Its keys are some of the rows' own and some others. With `repeats`, a key may come many times.
RandomTable make_random_table(Trial& trial, Table& table, const Texts& keys, bool repeats,
                              const std::string& column) {
  mrclean::Dice& dice = trial.dice;
  const auto is_plain = [](const std::string& text) {
    return text.find_first_of(std::string("\r\n\0", 3)) == std::string::npos;
  };
  // A join multiplies rows, so a large table gets few repeats.
  const size_t most_of_one_key =
      repeats ? std::clamp<size_t>(3000 / (table.rows.size() + 1), 2, 60) : 1;
  std::map<Texts, size_t> counts;
  RandomTable side;
  const bool is_mended = dice.percent(40);
  std::string text;
  for (size_t i = 0, count = dice.size({1, 8, 60, 400}); i < count; ++i) {
    Texts key(keys.size(), dice.pick({"", "other", "another"}));
    if (!table.rows.empty() && dice.percent(85))
      key = texts_of(table.rows[dice.below(table.rows.size())], keys);
    if (!std::ranges::all_of(key, is_plain)) key.assign(keys.size(), "other");
    if (counts[key] == most_of_one_key) continue;
    ++counts[key];
    Texts fields = key;
    fields.push_back(fmt::format("v{}", i));
    text += delimited(fields, ',') + '\n';
    side.rows.emplace_back(key, (is_mended ? "V" : "v") + std::to_string(i));
  }
  const std::string names = (keys.size() == 1 ? "x," : "x,y,") + column;
  side.lines = {"delimiter ,", "skip 0", "skip-last 0"};
  side.lines.push_back(is_mended ? "columns " + names : "header-rows 1");
  if (is_mended) side.lines.push_back(fmt::format("set {0}=upper({0})", column));
  side.path = trial.folder.write(column + ".csv", is_mended ? text : names + '\n' + text);
  return side;
}

}  // namespace

void join_random_table(Trial& trial, Table& table, const Texts& keys) {
  const std::string column = "joined" + std::to_string(trial.words.size());
  std::string how = trial.dice.pick({"lookup", "inner", "left", "full", "semi", "anti"});
  // The lists have no stated order between the rows that two full joins add.
  if (how == "full" && std::ranges::count(trial.words, "full") > 0) how = "left";
  const RandomTable side = make_random_table(trial, table, keys, how != "lookup", column);
  const std::string pairs =
      keys.size() == 1 ? fmt::format("{}=x", keys[0]) : fmt::format("{}=x,{}=y", keys[0], keys[1]);
  trial.add_words({how == "lookup" ? "--lookup" : "--join", side.path + ':' + pairs});
  for (const std::string& line : side.lines) trial.add_words({"--with", line});
  if (how != "lookup") trial.add_words({"--how", how});

  if (how == "full") {
    for (const std::string& key : keys) table.blamed_as.erase(key);
  }
  std::multimap<Texts, size_t> places;
  for (size_t i = 0; i < side.rows.size(); ++i) {
    const Texts& key = side.rows[i].first;
    if (!std::ranges::all_of(key, &std::string::empty)) places.emplace(key, i);
  }
  const bool adds_column = how != "semi" && how != "anti";
  std::set<size_t> matched;
  for (Row& row : std::exchange(table.rows, {})) {
    const auto [first, end] = places.equal_range(texts_of(row, keys));
    Fate fate;
    if (first == end && (how == "inner" || how == "semi"))
      fate = {"unmatched", table.blame(keys[0])};
    if (first != end && how == "anti") fate = {"matched", table.blame(keys[0])};
    if (!trial.account.keeps(row.source, fate)) continue;
    if (first == end || !adds_column) {
      row[column] = {"", Value::null};
      table.rows.push_back(row);
      continue;
    }
    trial.account.add(std::distance(first, end) - 1);
    for (auto match = first; match != end; ++match) {
      matched.insert(match->second);
      row[column] = {side.rows[match->second].second, Value::string};
      table.rows.push_back(row);
    }
  }
  for (size_t i = 0; how == "full" && i < side.rows.size(); ++i) {
    if (matched.contains(i)) continue;
    Row& row = table.rows.emplace_back();
    for (const std::string& name : table.columns) row[name] = {"", Value::null};
    Texts members;
    for (size_t k = 0; k < keys.size(); ++k) {
      row[keys[k]] = {side.rows[i].first[k], Value::string};
      members.push_back(json_string(table.blame(keys[k])) + ':' + json_string(row[keys[k]].text));
    }
    row[column] = {side.rows[i].second, Value::string};
    row.source = {"", R"("row":{)" + join(members, ",") + '}', SIZE_MAX};
    trial.account.add(1);
  }
  if (adds_column) table.set(column, false);
}

}  // namespace naive
