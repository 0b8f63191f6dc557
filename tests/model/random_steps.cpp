#include <fmt/format.h>

#include <algorithm>

#include "tests/model/random_job.h"

namespace naive {
namespace {

using mrclean::Trial;

RowStep require(Trial& trial, Table& table) {
  const bool all = trial.dice.percent(40);
  const Texts columns = all ? table.columns : Texts{any_of(trial, table.columns)};
  trial.add_words({"--require", all ? "*" : columns[0]});
  return [table, columns](Row& row) {
    for (const std::string& column : columns) {
      if (table.is_null(row[column])) return Fate{"null", table.blame(column)};
    }
    return Fate{};
  };
}

RowStep fill(Trial& trial, Table& table) {
  const std::string name = any_of(trial, table.columns);
  trial.add_words({"--fill", name + "=none"});
  table.set(name, false);
  return [table, name](Row& row) {
    if (table.is_null(row[name])) row[name] = {"none", Value::string};
    return Fate{};
  };
}

RowStep with_number(const Table& table, const std::string& name,
                    const std::function<Fate(Row&, std::optional<Number>)>& step) {
  return [=](Row& row) {
    const Fate fate = table.needs_number(row, name);
    return fate.reason.empty() ? step(row, table.number_in(row[name])) : fate;
  };
}

RowStep where(Trial& trial, Table& table) {
  const std::string name = any_of(trial, table.numeric);
  trial.add_words({"--where", name + " >= -20.5"});
  return with_number(table, name,
                     [](Row&, auto n) { return Fate{n && *n >= -41 * one / 2 ? "" : "filter"}; });
}

RowStep check_number(Trial& trial, Table& table) {
  const std::string name = any_of(trial, table.numeric);
  trial.add_words({"--check", name + " != 2"});
  return with_number(table, name, [blamed = table.blame(name)](Row&, auto n) {
    return n && *n != 2 * one ? Fate{} : Fate{"check", blamed};
  });
}

RowStep check_text(Trial& trial, Table& table) {
  const std::string name = any_of(trial, table.columns);
  trial.add_words(
      {"--check", fmt::format(R"(concat({0}) not in ("b", "10") and not {0} ~ "^kz")", name)});
  return [name, blamed = table.blame(name)](Row& row) {
    const std::string& text = row[name].text;
    return text == "b" || text == "10" || text.starts_with("kz") ? Fate{"check", blamed} : Fate{};
  };
}

RowStep compute(Trial& trial, Table& table) {
  const std::string name = any_of(trial, table.numeric);
  const bool is_whole = trial.dice.percent(50);
  trial.add_words({"--set", "m=" + name + (is_whole ? " - 3" : " * 3 - 0.25")});
  const RowStep step = with_number(table, name, [is_whole](Row& row, auto n) {
    if (n) n = is_whole ? *n - 3 * one : *n * 3 - one / 4;
    row["m"] = number_value(n);
    return Fate{};
  });
  table.set("m", true);
  return step;
}

RowStep concat(Trial& trial, Table& table) {
  const Texts parts{any_of(trial, table.columns), any_of(trial, table.columns)};
  trial.add_words({"--set", fmt::format(R"(k=concat({}, "/", {}))", parts[0], parts[1])});
  table.set("k", false);
  return [parts](Row& row) {
    row["k"] = {join(texts_of(row, parts), "/"), Value::string};
    return Fate{};
  };
}

RowStep name_file(Trial& trial, Table& table) {
  trial.add_words({"--set", "source=file()"});
  table.set("source", false);
  return [](Row& row) {
    row["source"] = {row.source.file, row.source.file.empty() ? Value::null : Value::string};
    return Fate{};
  };
}

// A looked-up value, which is null where the key has no match.
template <typename Key>
Value looked_up(const std::map<Key, std::string>& table, const Key& key) {
  if (!table.contains(key)) return {"", Value::null};
  return {table.at(key), Value::string};
}

RowStep lookup(Trial& trial, Table& table) {
  if (!table.has("g") || table.has("name")) return require(trial, table);
  trial.add_words({"--lookup", trial.folder.write("names.csv", "g,name\na,Ash\n9,Nine\n") + ":g"});
  table.set("name", false);
  return [](Row& row) {
    row["name"] = looked_up({{"a", "Ash"}, {"9", "Nine"}}, row["g"].text);
    return Fate{};
  };
}

RowStep select(Trial& trial, Table& table) {
  const std::string copied = any_of(trial, table.columns);
  const std::string blamed = table.blame(copied);
  std::erase(table.columns, "t");
  std::erase(table.columns, "again");
  std::erase_if(table.numeric, [&](const std::string& name) { return !table.has(name); });
  std::ranges::reverse(table.columns);
  trial.add_words({"--select", join(table.columns, ",") + (table.columns.empty() ? "" : ",") +
                                   "again=" + copied});
  table.set("again", false);
  table.blamed_as["again"] = blamed;
  return [copied](Row& row) {
    row["again"] = row[copied];
    return Fate{};
  };
}

RowStep lookup_by_two(Trial& trial, Table& table) {
  if (!table.has("g") || !table.has("t") || table.has("pair")) return require(trial, table);
  trial.add_words(
      {"--lookup",
       trial.folder.write("pairs.csv", "t,a,pair\nx,a,first\n,b,second\n,,none\n") + ":g=a,t"});
  table.set("pair", false);
  return [](Row& row) {
    const std::map<Texts, std::string> pairs{{{"a", "x"}, "first"}, {{"b", ""}, "second"}};
    row["pair"] = looked_up(pairs, texts_of(row, {"g", "t"}));
    return Fate{};
  };
}

RowStep drop(Trial& trial, Table& table) {
  if (table.columns.size() < 3) return require(trial, table);
  const std::string name = any_of(trial, table.columns);
  trial.add_words({"--drop", name});
  std::erase(table.columns, name);
  std::erase(table.numeric, name);
  return [](Row&) { return Fate{}; };
}

RowStep rename(Trial& trial, Table& table) {
  const std::string old = any_of(trial, table.columns);
  const std::string name = "new" + std::to_string(trial.words.size());
  trial.add_words({"--rename", name + '=' + old});
  return renaming(table, old, name);
}

RowStep explode(Trial& trial, Table& table) {
  if (table.has("item")) return require(trial, table);
  const std::string name = any_of(trial, table.columns);
  const bool splits = trial.dice.percent(50);
  trial.add_words(
      {"--explode", fmt::format(fmt::runtime(splits ? R"(item=split({}, "z"))"
                                                    : R"(item=extract_all({}, "[xyz]+"))"),
                                name)});
  trial.add_words({"--set", R"(item=concat("<", item))"});
  table.set("item", false);
  return [name, splits, &account = trial.account](Row& row) {
    Texts items{""};
    for (const char c : row[name].text) {
      const bool ends_item = splits ? c == 'z' : c < 'x' || c > 'z';
      if (ends_item) {
        items.emplace_back();
      } else {
        items.back() += c;
      }
    }
    if (!splits || row[name].text.empty()) std::erase(items, "");
    for (const std::string& item : items) {
      Object& part = row.parts.emplace_back(row.values);
      part["item"] = {'<' + item, Value::string};
    }
    if (items.empty()) row["item"] = {"<", Value::string};
    for (const std::string& item : items.empty() ? Texts{""} : items)
      account.change(row.source, R"(--set 'item=concat("<", item)')", "item", item, '<' + item);
    return Fate{};
  };
}

// If the step is a --set or a --fill of a column that was there, it lists what it changes.
RowStep listing_changes(Trial& trial, const Texts& old_columns, RowStep step) {
  const std::string option = trial.words[trial.words.size() - 2];
  const std::string argument = trial.words.back();
  const std::string column = argument.substr(0, argument.find('='));
  if ((option != "--set" && option != "--fill") || std::ranges::count(old_columns, column) == 0)
    return step;
  const bool needs_quotes = argument.find_first_of(" (") != argument.npos;
  const std::string label = option + ' ' + (needs_quotes ? '\'' + argument + '\'' : argument);
  return [=, &account = trial.account](Row& row) {
    const std::string before = row[column].text;
    const Fate fate = step(row);
    if (fate.reason.empty()) account.change(row.source, label, column, before, row[column].text);
    return fate;
  };
}

}  // namespace

RowStep renaming(Table& table, const std::string& old, const std::string& name) {
  table.blamed_as[name] = table.blame(old);
  std::ranges::replace(table.columns, old, name);
  std::ranges::replace(table.numeric, old, name);
  return [old, name](Row& row) {
    row[name] = row[old];
    return Fate{};
  };
}

RowStep choose_row_step(Trial& trial, Table& table) {
  if (trial.dice.percent(25)) {
    if (RowStep step = choose_shaping_step(trial, table)) return step;
  }
  std::vector makers{require,  fill, check_text, concat,  lookup,          lookup_by_two,
                     select,   drop, rename,     explode, set_by_function, set_by_function,
                     name_file};
  if (!table.numeric.empty()) makers.insert(makers.end(), {where, check_number, compute, compute});
  const Texts old_columns = table.columns;
  return listing_changes(trial, old_columns, makers[trial.dice.below(makers.size())](trial, table));
}

}  // namespace naive
