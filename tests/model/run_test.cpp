#include <doctest/doctest.h>

#include <algorithm>
#include <span>

#include "core/base/characters.h"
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
  if (dice.percent(5)) number = "1,234,567.5";
  const bool is_string = format != "jsonl" || dice.percent(20) || number.find(',') != number.npos;
  if (decimal_comma && is_string) number = with_swapped(number, '.', ',');
  const Object row{{"k", value(trial.key())},
                   {"g", value(dice.pick({"a", "b", "B", "9", "10", "1e1", "010", "NA", ""}))},
                   {"n", value(number, is_string ? Value::string : Value::literal)},
                   {"t", value(dice.text(dice.below(3), "xy"))}};
  if (format == "jsonl") return trial.json_line(header, row);
  Texts fields;
  for (const std::string& name : header) fields.push_back(row.at(name).text);
  return trial.table_line(fields, separator_of(format));
}

// How all inputs of a job are written.
struct Spelling {
  std::string format;
  Syntax syntax{{separator_of(format)}};
  bool pads = false;
  bool trims = false;
  size_t footer = 0;
  bool has_units = false;  // in a row under the header

  bool has_escapes() const { return syntax.has_backslashes || syntax.has_escaped_quotes; }

  bool is_empty_row(const Record& record) const {
    return format != "jsonl" && !has_escapes() &&
           record.raw.find(syntax.separator) != record.raw.npos &&
           record.raw.find_first_not_of(" \t\r" + syntax.separator) == record.raw.npos;
  }

  void choose_options(Trial& trial) {
    const auto chooses = [&](const Texts& words) {
      const bool is_chosen = trial.dice.percent(12);
      if (is_chosen) trial.add_words(words);
      return is_chosen;
    };
    if (chooses({"--skip-last", "3"})) footer = 3;
    if (chooses({"--comment", "#"})) syntax.comment = "#";
    trims = chooses({"--trim"});
    if (format == "jsonl") return;
    if (format == "csv" && chooses({"--delimiter", "::"})) syntax.separator = "::";
    if (chooses({"--quote", "'"})) syntax.quote = '\'';
    syntax.has_backslashes = chooses({"--backslash"});
    syntax.has_escaped_quotes = !syntax.has_backslashes && chooses({"--escaped-quotes"});
    syntax.has_quotes = !syntax.has_backslashes || format == "csv" || syntax.quote != '"';
    syntax.has_text_formulas = !has_escapes() && syntax.quote == '"';
    has_units =
        chooses({"--skip-below", "1"}) || chooses({"--header-rows", "1", "--skip-below", "1"});
    pads = chooses({"--pad"});
  }

  std::string respelled(const std::string& bytes) const {
    std::string text;
    for (const char c : with_swapped(bytes, '"', syntax.quote)) {
      text += c == separator_of(format) ? syntax.separator : std::string(1, c);
    }
    return text;
  }
};

// Where the records begin that --skip-last drops, with the empty rows around them.
size_t start_of_footer(const std::vector<Record>& records, const Spelling& reading) {
  const auto is_filler = [&](const Record& record) {
    return trim(record.raw).empty() || reading.is_empty_row(record);
  };
  size_t start = records.size();
  for (size_t count = 0; count < reading.footer;) {
    --start;
    const Record& record = records[start];
    if (record.is_comment) continue;
    if (!is_filler(record) || (count > 0 && reading.is_empty_row(record))) ++count;
  }
  while (is_filler(records[start - 1])) --start;
  return start;
}

bool is_blank(const Record& record, const Spelling& reading, const Texts& header) {
  return trim(record.raw).empty() &&
         (reading.format != "tsv" || record.fields.size() < header.size());
}

Fate read_row(const Record& record, const Spelling& reading, const Texts& header, Object& row) {
  Texts fields = record.fields;
  if (is_blank(record, reading, header)) return {"blank"};
  if (!is_utf8(record.raw)) return {"bad-encoding"};
  if (record.bad_quote) return {"bad-quote"};
  if (fields.size() >= header.size() &&
      std::ranges::equal(std::span(fields).first(header.size()), header, {}, trim))
    return {"header"};
  const auto is_unit = [](const std::string& field) { return trim(field) == "unit"; };
  if (reading.has_units && fields.size() >= header.size() &&
      std::ranges::all_of(std::span(fields).first(header.size()), is_unit))
    return {"header"};
  if (reading.pads) fields.resize(std::max(fields.size(), header.size()));
  if (fields.size() != header.size()) return {"field-count"};
  for (size_t i = 0; i < header.size(); ++i)
    row[header[i]] = {fields[i], record.nulls.contains(i) ? Value::null : Value::string};
  return {};
}

void trim_row(Row& row, Account& account) {
  for (const std::string& column : input_columns) {
    Value& value = row[column];
    if (value.kind != Value::string) continue;
    const std::string before = value.text;
    value.text = mrclean::trim_white_space(before);
    account.change(row.source, "--trim", column, before, value.text);
  }
}

// Where the first line ends in an LF, a CR on its own ends no line.
bool first_line_ends_in_lf(const std::string& bytes) {
  const size_t end = bytes.find_first_of("\r\n");
  return bytes[end] == '\n' || bytes[end + 1] == '\n';
}

// Makes an input, and adds the rows that pass the steps to the table.
void read_input(Trial& trial, Spelling reading, const Texts& header, const RandomRowSteps& stage,
                Table& table) {
  const bool is_json = reading.format == "jsonl";
  const char separator = is_json ? 0 : separator_of(reading.format);
  Texts top;
  if (!is_json) top.push_back(join(header, {separator}));
  if (reading.has_units) top.push_back(join(Texts(header.size(), "unit"), {separator}));
  const std::string bytes = reading.respelled(trial.dirty_text(top, separator, [&] {
    return random_line(trial, reading.format, header, table.decimal_comma);
  }));
  const std::string file = trial.add_input('.' + reading.format, bytes);
  reading.syntax.is_cr_data = first_line_ends_in_lf(bytes);
  std::vector<Record> records = is_json ? lines_of(bytes) : records_of(bytes, reading.syntax);
  for (Record& record : records)
    record.is_comment = !reading.syntax.comment.empty() && record.raw.starts_with('#');
  const size_t footer = start_of_footer(records, reading);
  for (const Record& record : records) {
    Row row{{}, trial.account.source_of(file, record)};
    Fate fate;
    if (record.is_comment) {
      fate = {"comment"};
    } else if (&record >= records.data() + footer) {
      fate = {trim(record.raw).empty() || reading.is_empty_row(record) ? "blank" : "footer"};
    } else if (is_json) {
      fate = read_object(record, row.values);
    } else {
      fate = read_row(record, reading, header, row.values);
    }
    if (!trial.account.admits(file, record, fate)) continue;
    if (reading.trims) trim_row(row, trial.account);
    stage.apply(std::move(row));
  }
}

std::string written(Row& row, const Texts& columns, const std::string& format) {
  return (format == "jsonl" ? json_of(row, columns)
                            : delimited(texts_of(row, columns), separator_of(format))) +
         '\n';
}

void write_output(Trial& trial, Table& table, std::string format) {
  mrclean::Dice& dice = trial.dice;
  if (dice.percent(50)) {
    format = dice.pick({"csv", "tsv", "jsonl"});
    trial.add_words({"--to", format});
  }
  const bool splits = dice.percent(25);
  const std::string key = table.columns[dice.below(table.columns.size())];
  const bool partitions = splits && table.columns.size() > 1 && dice.percent(40);
  if (partitions) std::erase(table.columns, key);
  const std::string header =
      format == "jsonl" ? "" : delimited(table.columns, separator_of(format)) + '\n';
  if (splits) {
    trial.add_words({partitions ? "--partition-by" : "--split-by", key, "-o", "unused"});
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

  Spelling reading{format};
  reading.choose_options(trial);
  RandomRowSteps first(trial, table);
  Texts header = input_columns;
  for (size_t input = 0; input < trial.input_count; ++input) {
    Texts own = header;
    if (input > 0 && format != "jsonl" && dice.percent(20)) std::erase(own, "t");
    read_input(trial, reading, own, first, table);
    std::swap(header[0], header[dice.below(header.size())]);
  }
  add_random_steps(trial, table);
  write_output(trial, table, format);
}

}  // namespace

TEST_CASE("run agrees with the model") { CHECK(mrclean::run_trials(600, make_run) >= 40); }
