#include "tests/model/naive_table.h"

#include <re2/re2.h>

namespace naive {

void Table::set(const std::string& name, bool is_numeric) {
  if (!has(name)) columns.push_back(name);
  blamed_as.erase(name);
  std::erase(numeric, name);
  if (is_numeric) numeric.push_back(name);
}

bool Table::is_null(const Value& value) const {
  if (null_words.empty()) return naive::is_null(value.text);
  std::string lower = value.text;
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower.empty() ||
         (value.kind != Value::computed && std::ranges::count(null_words, lower) > 0);
}

std::optional<Number> Table::number_in(const Value& value) const {
  if (is_null(value)) return std::nullopt;
  std::string text = value.text;
  if (decimal_comma && value.kind == Value::string) text = with_swapped(text, ',', '.');
  static const RE2 grouped(R"(\s*[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?\s*)");
  if (value.kind == Value::string && RE2::FullMatch(text, grouped)) std::erase(text, ',');
  return to_number(text);
}

Rank Table::rank_of(const Value& value) const {
  if (is_null(value)) return {2, {}};
  const std::optional<Number> number = number_in(value);
  return number ? Rank{0, {*number, ""}} : Rank{1, {0, value.text}};
}

Fate Table::needs_number(Row& row, const std::string& name) const {
  return is_null(row[name]) || number_in(row[name]) ? Fate{} : Fate{"bad-number", blame(name)};
}

Texts texts_of(Row& row, const Texts& columns) {
  Texts texts;
  for (const std::string& column : columns) texts.push_back(row[column].text);
  return texts;
}

std::string json_of(Row& row, const Texts& columns) {
  Texts members;
  for (const std::string& column : columns) {
    if (row[column].kind == Value::absent) continue;
    members.push_back(json_string(column) + ':' + json_value(row[column]));
  }
  return '{' + join(members, ",") + '}';
}

}  // namespace naive
