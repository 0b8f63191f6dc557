#include "tests/model/random_job.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

namespace naive {
namespace {

using mrclean::Trial;

Value number_value(Number number) { return {to_text(number), Value::literal}; }

RowStep with_number(const std::function<Fate(Object&, std::optional<Number>)>& step) {
  return [step](Object& row) {
    const Fate fate = needs_number(row);
    return fate.reason.empty() ? step(row, to_number(row["n"].text)) : fate;
  };
}

RowStep require(const Texts& columns) {
  return [columns](Object& row) {
    for (const std::string& column : columns) {
      if (is_null(row[column].text)) return Fate{"null", column};
    }
    return Fate{};
  };
}

RowStep choose_row_step(Trial& trial, Texts& columns) {
  const auto adds = [&](const std::string& name) {
    return std::ranges::count(columns, name) == 0 && !columns.emplace_back(name).empty();
  };
  const size_t choice = trial.dice.below(9);
  if (choice == 0) {
    trial.add_words({"--require", "*"});
    return require(columns);
  }
  if (choice == 1) {
    trial.add_words({"--fill", "g=none"});
    return [](Object& row) {
      if (is_null(row["g"].text)) row["g"] = {"none", Value::string};
      return Fate{};
    };
  }
  if (choice == 2) {
    trial.add_words({"--where", "n >= -20.5"});
    return with_number(
        [](Object&, auto n) { return Fate{n && *n >= -41 * one / 2 ? "" : "filter"}; });
  }
  if (choice == 3) {
    trial.add_words({"--check", R"(g in ("a", "b", "10") or k ~ "^k")"});
    return [](Object& row) {
      const std::string& g = row["g"].text;
      return Fate{g == "a" || g == "b" || g == "10" || row["k"].text[0] == 'k' ? "" : "check"};
    };
  }
  if (choice == 4 && adds("m")) {
    trial.add_words({"--set", "m=n * 3 - 0.25"});
    return with_number([](Object& row, auto n) {
      row["m"] = n ? number_value(*n * 3 - one / 4) : Value{"", Value::null};
      return Fate{};
    });
  }
  if (choice == 5) {
    trial.add_words({"--set", R"(k=concat(g, "/", k))"});
    return [](Object& row) {
      row["k"] = {row["g"].text + '/' + row["k"].text, Value::string};
      return Fate{};
    };
  }
  if (choice == 6 && adds("name")) {
    trial.add_words(
        {"--lookup", trial.folder.write("names.csv", "g,name\na,Ash\n9,Nine\n") + ":g"});
    return [](Object& row) {
      const std::string& g = row["g"].text;
      row["name"] = {g == "a" ? "Ash" : g == "9" ? "Nine" : "", Value::string};
      return Fate{};
    };
  }
  if (choice == 7) {
    trial.add_words({"--select", "n,g,k,again=k"});
    columns = {"n", "g", "k", "again"};
    return [](Object& row) {
      row["again"] = row["k"];
      return Fate{};
    };
  }
  trial.add_words({"--require", "k,n"});
  return require({"k", "n"});
}

Texts some_columns(Trial& trial, Texts columns) {
  const size_t count = trial.dice.between(1, 2);
  while (columns.size() > count) columns.erase(columns.begin() + trial.dice.below(columns.size()));
  if (trial.dice.percent(50)) std::ranges::reverse(columns);
  return columns;
}

Texts texts_of(Object& row, const Texts& columns) {
  Texts texts;
  for (const std::string& column : columns) texts.push_back(row[column].text);
  return texts;
}

// Numbers by value, then other text by bytes, then nulls.
using Rank = std::pair<int, std::pair<Number, std::string>>;
Rank rank_of(const std::string& text) {
  if (is_null(text)) return {2, {}};
  const std::optional<Number> number = to_number(text);
  return number ? Rank{0, {*number, ""}} : Rank{1, {0, text}};
}

Object fold(std::vector<Object>& rows, const Texts& keys) {
  Object result;
  for (const char* name : {"sum", "mean", "min", "max", "first", "last"}) {
    result[name].kind = Value::null;
  }
  std::vector<Number> numbers;
  for (Object& row : rows) {
    for (const std::string& key : keys) {
      if (row[key].kind < result[key].kind) result[key] = row[key];
    }
    if (const auto n = to_number(row["n"].text)) numbers.push_back(*n);
    if (is_null(row["k"].text)) continue;
    if (result["first"].text.empty()) result["first"] = row["k"];
    result["last"] = row["k"];
  }
  for (const auto& key : keys) result[key].kind = std::min(result[key].kind, Value::null);
  result["rows"] = number_value(rows.size() * one);
  result["count"] = number_value(numbers.size() * one);
  if (numbers.empty()) return result;
  const Number sum = std::accumulate(numbers.begin(), numbers.end(), Number{0});
  result["sum"] = number_value(sum);
  result["mean"] = number_value(mean(sum, numbers.size()));
  result["min"] = number_value(std::ranges::min(numbers));
  result["max"] = number_value(std::ranges::max(numbers));
  return result;
}

}  // namespace

Fate needs_number(Object& row) {
  return is_null(row["n"].text) || to_number(row["n"].text) ? Fate{} : Fate{"bad-number", "n"};
}

std::vector<RowStep> choose_row_steps(Trial& trial, Texts& columns) {
  std::vector<RowStep> steps(trial.dice.below(4));
  for (RowStep& step : steps) step = choose_row_step(trial, columns);
  return steps;
}

void dedupe(Trial& trial, Table& table) {
  const bool whole = trial.dice.percent(40);
  const Texts keys = whole ? table.columns : some_columns(trial, table.columns);
  trial.add_words({"--dedupe", whole ? "*" : join(keys, ",")});
  std::set<Texts> seen;
  trial.account.merge(std::erase_if(
      table.rows, [&](Object& row) { return !seen.insert(texts_of(row, keys)).second; }));
}

void group(Trial& trial, Table& table) {
  const Texts keys = trial.dice.percent(10) ? Texts{} : some_columns(trial, table.columns);
  if (!keys.empty()) trial.add_words({"--group", join(keys, ",")});
  trial.add_words({"--agg",
                   "rows=count(),count=count(n),sum=sum(n),mean=mean(n),min=min(n),max=max(n),"
                   "first=first(k),last=last(k)"});
  // Keys of equal rank, such as 7 and 007, stay apart: the shorter comes first.
  using Key = std::pair<std::vector<Rank>, std::vector<std::pair<size_t, std::string>>>;
  std::map<Key, std::vector<Object>> groups;
  if (keys.empty()) groups[{}];
  for (Object& row : table.rows) {
    Key key;
    for (const std::string& text : texts_of(row, keys)) {
      key.first.push_back(rank_of(text));
      key.second.emplace_back(text.size(), text);
    }
    trial.account.merge(groups[key].empty() ? 0 : 1);
    groups[key].push_back(row);
  }
  table = {keys, {}};
  table.columns.insert(table.columns.end(),
                       {"rows", "count", "sum", "mean", "min", "max", "first", "last"});
  for (auto& [key, rows] : groups) table.rows.push_back(fold(rows, keys));
}

void sort(Trial& trial, Table& table) {
  Texts items;
  // A stable sort by each key, from the last to the first.
  for (const std::string& column : some_columns(trial, table.columns)) {
    const std::string order = trial.dice.pick({"", "", ":desc", ":text", ":text:desc"});
    items.insert(items.begin(), column + order);
    std::vector<std::pair<Rank, Object>> ranked;
    for (Object& row : table.rows) {
      const std::string text = row[column].text;
      ranked.emplace_back(order.starts_with(":text") ? Rank{0, {0, text}} : rank_of(text),
                          std::move(row));
    }
    const auto comes_first = [descending = order.ends_with(":desc")](const Rank& a, const Rank& b) {
      return descending && a.first == b.first ? b < a : a < b;
    };
    std::ranges::stable_sort(ranked, comes_first, &std::pair<Rank, Object>::first);
    table.rows.clear();
    for (auto& [rank, row] : ranked) table.rows.push_back(std::move(row));
  }
  trial.add_words({"--sort", join(items, ",")});
}

void top(Trial& trial, Table& table) {
  const size_t limit = trial.dice.size({1, 3, 40, 700});
  const Texts keys = trial.dice.percent(40) ? Texts{} : some_columns(trial, table.columns);
  trial.add_words({"--top", std::to_string(limit)});
  if (!keys.empty()) trial.add_words({"--per", join(keys, ",")});
  std::map<Texts, size_t> counts;
  std::erase_if(table.rows, [&](Object& row) {
    const bool is_cut = ++counts[texts_of(row, keys)] > limit;
    if (is_cut) trial.account.cut_by_top();
    return is_cut;
  });
}

}  // namespace naive
