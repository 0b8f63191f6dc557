#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

// The documented rules of reading and writing, as plainly as they can be put. Nothing here may
// use mrclean's own code.
namespace naive {

using Texts = std::vector<std::string>;

bool is_utf8(const std::string& text);
bool is_digits(const std::string& text);
bool is_null(const std::string& text);
bool is_null_in_task(const std::string& text);
std::string trim(const std::string& text);
std::string trim_white_space(const std::string& text);
// Turns each `a` into a `b`, and each `b` into an `a`.
std::string with_swapped(std::string text, char a, char b);
std::string join(const Texts& parts, const std::string& separator);

// A number is held in units of 1e-12, which is enough for every number that the tests make.
using Number = __int128;
inline constexpr int decimal_places = 12;
inline constexpr Number one = 1'000'000'000'000;
std::optional<Number> to_number(const std::string& text);
std::string to_text(Number number);
Number mean(Number sum, Number count);

struct Record {
  size_t line;
  std::string raw;
  Texts fields = {};
  bool bad_quote = false;
  bool is_comment = false;
  std::set<size_t> nulls = {};  // the fields that were \N
};
std::vector<Record> lines_of(const std::string& bytes);
struct Syntax {
  std::string separator;  // a space stands for runs of spaces and tabs
  bool quotes_span_lines = true;
  char quote = '"';
  bool has_backslashes = false;
  bool is_cr_data = false;
  std::string comment = {};
  bool has_quotes = true;
  bool has_escaped_quotes = false;
  bool has_text_formulas = false;
};
std::vector<Record> records_of(const std::string& bytes, const Syntax& syntax);
// Writes a row as CSV or TSV, without its line end.
std::string delimited(const Texts& fields, char separator);

struct Value {
  enum Kind { string, literal, computed, null, absent };
  std::string text;
  Kind kind = absent;
};
using Object = std::map<std::string, Value>;
std::optional<Object> parse_object(const std::string& line);
std::string json_string(const std::string& text);
std::string json_value(const Value& value);

}  // namespace naive
