#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tests/model/random_job.h"

// The steps that take lists of columns, or change the table's shape.
namespace naive {
namespace {

using mrclean::Trial;

struct List {
  std::string spelling;
  Texts columns;
};

// Some of the columns but never all, spelled in any of the ways that a list may be.
List some_list(Trial& trial, const Table& table) {
  const Texts& all = table.columns;
  const std::string one = any_of(trial, all);
  List list;
  const auto take = [&](auto is_wanted) {
    std::ranges::copy_if(all, std::back_inserter(list.columns), is_wanted);
  };
  switch (trial.dice.below(4)) {
    case 0:
      list.spelling = '!' + one;
      take([&](const std::string& name) { return name != one; });
      break;
    case 1:
      list.spelling = one.substr(0, 1) + '*';
      take([&](const std::string& name) { return name.front() == one.front(); });
      break;
    case 2:
      list.spelling = "*" + one.substr(one.size() - 1) + ",!" + all.front();
      take([&](const std::string& name) {
        return name.back() == one.back() && name != all.front();
      });
      break;
    default:
      list.spelling = one + ".." + all.back();
      list.columns.assign(std::ranges::find(all, one), all.end());
  }
  if (list.columns.empty() || list.columns.size() == all.size()) return {one, {one}};
  return list;
}

void remove(Table& table, const Texts& names) {
  for (const std::string& name : names) {
    std::erase(table.columns, name);
    std::erase(table.numeric, name);
  }
}

Texts parts_of(const std::string& text, char separator) {
  if (text.empty()) return {};
  Texts parts{""};
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

RowStep set_several(Trial& trial, Table& table) {
  // The model does not know in which order --changes lists a group's rows after a --sort.
  if (table.columns.size() < 2 || std::ranges::count(trial.words, "--agg") > 0) return {};
  const List list = some_list(trial, table);
  const std::string other = any_of(trial, table.columns);
  trial.add_words({"--set", fmt::format(R"({}=concat("<", _, {}))", list.spelling, other)});
  const std::string label = "--set '" + trial.words.back() + '\'';
  for (const std::string& name : list.columns) table.set(name, false);
  return [list, other, label, &account = trial.account](Row& row) {
    const std::string end = row[other].text;
    for (const std::string& name : list.columns) {
      const std::string before = row[name].text;
      row[name] = {'<' + before + end, Value::string};
      account.change(row.source, label, name, before, row[name].text);
    }
    return Fate{};
  };
}

RowStep drop_several(Trial& trial, Table& table) {
  if (table.columns.size() < 3) return {};
  const List list = some_list(trial, table);
  trial.add_words({"--drop", list.spelling});
  remove(table, list.columns);
  return [](Row& /*row*/) { return Fate{}; };
}

RowStep unpivot(Trial& trial, Table& table) {
  if (table.columns.size() < 2 || table.has("key") || table.has("cell")) return {};
  // Each one multiplies the rows.
  if (std::ranges::count(trial.words, "--unpivot") > 0) return {};
  const List list = some_list(trial, table);
  trial.add_words({"--unpivot", list.spelling, "--into", "key,cell"});
  remove(table, list.columns);
  table.set("key", false);
  table.set("cell", false);
  return [list](Row& row) {
    for (const std::string& name : list.columns) {
      const Value cell{row[name].text, std::min(row[name].kind, Value::null)};
      Object& part = row.parts.emplace_back(row.values);
      part["key"] = {name, Value::string};
      part["cell"] = cell;
    }
    return Fate{};
  };
}

RowStep explode_in_step(Trial& trial, Table& table) {
  if (table.has("left") || table.has("right")) return {};
  const Texts names{any_of(trial, table.columns), any_of(trial, table.columns)};
  trial.add_words(
      {"--explode", fmt::format(R"(one=split({}, "z"),two=split({}, "."))", names[0], names[1])});
  trial.add_words({"--set", R"(left=concat("<", one))", "--set", R"(right=concat("<", two))"});
  trial.add_words({"--drop", "one,two"});
  table.set("left", false);
  table.set("right", false);
  return [names](Row& row) {
    Texts left = parts_of(row[names[0]].text, 'z');
    Texts right = parts_of(row[names[1]].text, '.');
    const size_t count = std::max({left.size(), right.size(), size_t{1}});
    left.resize(count);
    right.resize(count);
    for (size_t i = 0; i < count; ++i) {
      Object& part = row.parts.emplace_back(row.values);
      part["left"] = {'<' + left[i], Value::string};
      part["right"] = {'<' + right[i], Value::string};
    }
    return Fate{};
  };
}

// It puts two columns into an object and takes them out again.
RowStep flatten(Trial& trial, Table& table) {
  if (std::ranges::count(trial.words, "--flatten") > 0) return {};
  const Texts names{any_of(trial, table.columns), any_of(trial, table.columns)};
  trial.add_words({"--explode", R"(box="[]")"});
  trial.add_words({"--set", fmt::format(R"(box.lid=concat("<", {}))", names[0])});
  trial.add_words({"--set", fmt::format(R"(box.in.toy=concat("<", {}))", names[1])});
  trial.add_words({"--flatten"});
  table.set("box.lid", false);
  table.set("box.in.toy", false);
  return [names](Row& row) {
    row["box.lid"] = {'<' + row[names[0]].text, Value::string};
    row["box.in.toy"] = {'<' + row[names[1]].text, Value::string};
    return Fate{};
  };
}

// The model's other names are clean already, but for their dots.
RowStep clean_names(Trial& trial, Table& table) {
  if (table.has("box.lid") || table.has("box.in.toy")) return {};
  const std::string old = any_of(trial, table.columns);
  const std::string tag = std::to_string(trial.words.size());
  const std::string name = "unit_price_" + tag;
  trial.add_words({"--rename", fmt::format("unitPrice (#{})={}", tag, old), "--clean-names"});
  return renaming(table, old, name);
}

}  // namespace

RowStep choose_shaping_step(Trial& trial, Table& table) {
  constexpr std::array makers{set_several,     drop_several, unpivot,
                              explode_in_step, flatten,      clean_names};
  return makers.at(trial.dice.below(makers.size()))(trial, table);
}

}  // namespace naive
