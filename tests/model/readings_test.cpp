// Each column of each input has its own order of dates or decimal mark. The model knows what each
// value was meant to be, and that must come out whatever steps it has been through.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tests/model/trial.h"

using mrclean::Trial;
using namespace naive;

namespace {

const Texts date_columns{"a", "b"};
const Texts number_columns{"p", "q"};
const Texts value_columns{"a", "b", "p", "q"};

// A date is the number 20210328.
using Meanings = std::map<std::string, Number>;

bool is_date(const std::string& column) { return std::ranges::count(date_columns, column) > 0; }

// One that `tells` fits only its own reading. Most others fit both.
std::string random_date(mrclean::Dice& dice, bool is_day_first, bool tells, Number& meaning) {
  const size_t day = tells ? dice.between(13, 28) : dice.between(1, 14);
  const size_t month = dice.between(1, 12);
  meaning = (20210000 + month * 100 + day) * one;
  return fmt::format("{}/{}/2021", is_day_first ? day : month, is_day_first ? month : day);
}

std::string random_number(mrclean::Dice& dice, bool has_comma, bool tells, Number& meaning) {
  std::string text = fmt::format("{}.{}", dice.between(1, 30), dice.digits(tells ? 2 : 3));
  meaning = to_number(text).value();
  if (has_comma) std::ranges::replace(text, '.', ',');
  return text;
}

void add_input(Trial& trial, const std::string& separator, std::vector<Meanings>& rows) {
  mrclean::Dice& dice = trial.dice;
  const bool is_json = separator.empty();
  std::map<std::string, bool> is_other_way;
  for (const std::string& column : value_columns) is_other_way[column] = dice.percent(50);

  std::string bytes = is_json ? "" : "id" + separator + join(value_columns, separator) + '\n';
  const size_t count = dice.size({1, 3, 20, 300});
  const size_t telling_row = dice.below(std::min<size_t>(count, 50));
  for (size_t i = 0; i < count; ++i) {
    Meanings& row = rows.emplace_back();
    row["id"] = rows.size() * one;
    bytes += (is_json ? R"({"id":)" : "") + to_text(row["id"]);
    for (const std::string& column : value_columns) {
      const std::string text = (is_date(column) ? random_date : random_number)(
          dice, is_other_way[column], i == telling_row, row[column]);
      bytes += is_json ? fmt::format(R"(,"{}":"{}")", column, text) : separator + text;
    }
    bytes += is_json ? "}\n" : "\n";
  }
  const std::string file = trial.add_input(is_json ? ".jsonl" : ".txt", bytes);
  for (const Record& record : lines_of(bytes))
    trial.account.admits(file, record, !is_json && record.line == 1 ? Fate{"header"} : Fate{});
}

void add_step(Trial& trial, std::vector<Meanings>& rows) {
  mrclean::Dice& dice = trial.dice;
  const Texts& alike = dice.percent(50) ? date_columns : number_columns;
  const std::string& column = alike[dice.below(alike.size())];
  const std::string& other = alike[dice.below(alike.size())];
  const size_t choice = dice.below(5);
  if (choice == 0) {
    trial.add_words({"--sort", column});
    std::ranges::stable_sort(rows, {}, [&](const Meanings& row) { return row.at(column); });
  } else if (choice == 1) {
    Texts firsts;
    for (const std::string& each : value_columns) {
      if (each != column) firsts.push_back(fmt::format("{0}=first({0})", each));
    }
    trial.add_words({"--group", column + ",id", "--agg", join(firsts, ",")});
    std::ranges::sort(rows, {},
                      [&](const Meanings& row) { return std::pair(row.at(column), row.at("id")); });
  } else if (choice == 2) {
    trial.add_words({"--fill", column + "=0"});
  } else {
    trial.add_words(choice == 3
                        ? Texts{"--set", fmt::format("{}=trim({})", column, other)}
                        : Texts{"--window", fmt::format("{}=fill_down({})", column, other)});
    for (Meanings& row : rows) row[column] = row[other];
  }
  trial.add_words({"--then"});
}

void make_run(Trial& trial) {
  trial.words = {"run"};
  trial.knows_changes = false;
  const std::string separator = trial.dice.pick({"", "\t", ";", "|"});
  std::vector<Meanings> rows;
  for (size_t input = 0; input < trial.input_count; ++input) add_input(trial, separator, rows);
  for (size_t steps = trial.dice.below(4); steps > 0; --steps) add_step(trial, rows);

  for (const std::string& column : value_columns) {
    trial.add_words({"--set", is_date(column)
                                  ? fmt::format(R"({0}=format_time({0}, "%Y%m%d"))", column)
                                  : fmt::format("{0}=num({0})", column)});
  }
  trial.add_words({"--select", join(value_columns, ","), "--to", "csv", "--no-out-header"});
  std::string& expected = trial.parts[""];
  for (Meanings& row : rows) {
    Texts fields;
    for (const std::string& column : value_columns) fields.push_back(to_text(row[column]));
    expected += join(fields, ",") + '\n';
  }
}

}  // namespace

TEST_CASE("each column keeps its own reading") { mrclean::run_trials(100, make_run); }
