#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tests/model/account.h"

// The rows of a job for `run`, and what their values mean.
namespace naive {

struct Row {
  Object values;
  Source source;
  std::vector<Object> parts = {};

  Value& operator[](const std::string& name) { return values[name]; }
};

// A value's place in a sort: numbers by value, then other text by bytes, then nulls.
using Rank = std::pair<int, std::pair<Number, std::string>>;

struct Table {
  Texts columns;
  std::map<std::string, std::string> blamed_as;  // the name under which a column was made
  Texts numeric;                                 // the columns that hold mostly numbers
  Texts null_words;                              // those of --null, if it is given
  bool decimal_comma = false;
  std::vector<Row> rows;

  bool has(const std::string& name) const { return std::ranges::count(columns, name) > 0; }
  std::string blame(const std::string& name) const {
    return blamed_as.contains(name) ? blamed_as.at(name) : name;
  }
  // Makes a column anew, in its old place or at the end.
  void set(const std::string& name, bool is_numeric);

  bool is_null(const Value& value) const;
  // Returns nothing for a null, and for text that is no number.
  std::optional<Number> number_in(const Value& value) const;
  Rank rank_of(const Value& value) const;
  // Rejects a row whose value is needed as a number and is none.
  Fate needs_number(Row& row, const std::string& name) const;
};

inline Value number_value(std::optional<Number> number) {
  return number ? Value{to_text(*number), Value::computed} : Value{"", Value::null};
}

Texts texts_of(Row& row, const Texts& columns);
std::string json_of(Row& row, const Texts& columns);

}  // namespace naive
