#include <doctest/doctest.h>

#include <algorithm>

#include "tests/model/random_job.h"

using mrclean::Trial;
using namespace naive;

namespace {

const Texts input_columns{"k", "g", "n", "t"};

char separator_of(const std::string& format) { return format == "csv" ? ',' : '\t'; }

std::string random_line(Trial& trial, const std::string& format, const Texts& header,
                        bool decimal_comma) {
  mrclean::Dice& dice = trial.dice;
  const auto value = [&](const std::string& usual, Value::Kind kind = Value::string) {
    return trial.is_odd() ? Value{trial.odd_text(), Value::string} : Value{usual, kind};
  };
  std::string number = dice.pick({"", "", "-"});
  number += std::to_string(dice.below(50));
  number += dice.pick({"", "", "", ".0", ".5", ".125", "e2", "00000000000000000"});
  const bool is_string = format != "jsonl" || dice.percent(20);
  if (decimal_comma && is_string) std::ranges::replace(number, '.', ',');
  const Object row{{"k", value(trial.key())},
                   {"g", value(dice.pick({"a", "b", "B", "9", "10", "1e1", "010", "NA", ""}))},
                   {"n", value(number, is_string ? Value::string : Value::literal)},
                   {"t", value(dice.text(dice.below(3), "xy"))}};
  if (format == "jsonl") return trial.json_line(header, row);
  Texts fields;
  for (const std::string& name : header) fields.push_back(row.at(name).text);
  return trial.table_line(fields, separator_of(format));
}

Fate read_row(const Record& record, char separator, const Texts& header, Object& row) {
  Texts fields = record.fields;
  if (trim(record.raw).empty() && (separator != '\t' || fields.size() < header.size())) {
    return {"blank"};
  }
  if (!is_utf8(record.raw)) return {"bad-encoding"};
  if (record.bad_quote) return {"bad-quote"};
  if (fields == header) return {"header"};
  while (fields.size() > header.size() && trim(fields.back()).empty()) fields.pop_back();
  if (fields.size() != header.size()) return {"field-count"};
  for (size_t i = 0; i < header.size(); ++i) row[header[i]] = {fields[i], Value::string};
  return {};
}

// Makes an input, and adds the rows that pass the steps to the table.
void read_input(Trial& trial, const std::string& format, const Texts& header,
                const RandomStage& stage, Table& table) {
  const bool is_json = format == "jsonl";
  const char separator = is_json ? 0 : separator_of(format);
  const std::string bytes =
      trial.dirty_text(is_json ? Texts{} : Texts{join(header, {separator})}, separator,
                       [&] { return random_line(trial, format, header, table.decimal_comma); });
  const std::string file = trial.add_input('.' + format, bytes);
  for (const Record& record : is_json ? lines_of(bytes) : records_of(bytes, separator, true)) {
    Row row{{}, source_of(file, record)};
    Fate fate =
        is_json ? read_object(record, row.values) : read_row(record, separator, header, row.values);
    if (fate.reason.empty()) fate = stage.apply(row);
    if (trial.account.admits(file, record, fate)) table.rows.push_back(std::move(row));
  }
}

std::string written(Row& row, const Texts& columns, const std::string& format) {
  return (format == "jsonl" ? json_of(row, columns)
                            : delimited(texts_of(row, columns), separator_of(format))) +
         '\n';
}

void write_output(Trial& trial, Table& table, std::string format) {
  mrclean::Dice& dice = trial.dice;
  if (dice.percent(50)) trial.add_words({"--to", format = dice.pick({"csv", "tsv", "jsonl"})});
  const std::string header =
      format == "jsonl" ? "" : delimited(table.columns, separator_of(format)) + '\n';
  const bool splits = dice.percent(25);
  const std::string key = table.columns[dice.below(table.columns.size())];
  if (splits) {
    trial.add_words({"--split-by", key, "-o", "unused"});
  } else {
    trial.parts[""] = header;
  }
  for (Row& row : table.rows) {
    const auto part = trial.parts.emplace(splits ? row[key].text : "", header).first;
    part->second += written(row, table.columns, format);
  }
}

void make_run(Trial& trial) {
  mrclean::Dice& dice = trial.dice;
  trial.words = {"run"};
  const std::string format = dice.pick({"csv", "tsv", "jsonl"});
  Table table;
  for (const std::string& name : input_columns) table.set(name, name == "n");
  if (dice.percent(30)) {
    table.null_words = {"0", dice.pick({"1", "2", "na"})};
    for (const std::string& word : table.null_words) trial.add_words({"--null", word});
  }
  table.decimal_comma = dice.percent(30);
  if (table.decimal_comma) trial.add_words({"--decimal-comma"});

  RandomStage first(trial, table);
  Texts header = input_columns;
  for (size_t input = 0; input < trial.input_count; ++input) {
    read_input(trial, format, header, first, table);
    std::swap(header[0], header[dice.below(header.size())]);
  }
  first.finish();
  for (size_t more = dice.size({0, 0, 1, 1, 2, 3}); more > 0; --more) {
    trial.add_words({"--then"});
    RandomStage(trial, table).finish();
  }
  write_output(trial, table, format);
}

}  // namespace

TEST_CASE("run agrees with the model") { CHECK(mrclean::run_trials(600, make_run) >= 40); }
