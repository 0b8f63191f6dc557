#include "cmd/cli/syntax_options.h"

#include <algorithm>
#include <map>

#include "core/base/error.h"

namespace mrclean {
namespace {

uint16_t parse_first_year(const std::string& text) {
  if (text.size() != 4 || !std::ranges::all_of(text, is_digit) || text > "9900")
    throw usage_error("give a year of four digits up to 9900, such as 1930");
  return static_cast<uint16_t>(std::stoi(text));
}

}  // namespace

std::string parse_separator(const std::string& text) {
  const std::map<std::string, std::string> names{
      {"tab", "\t"},  {"\\t", "\t"},   {"comma", ","}, {"semicolon", ";"}, {"pipe", "|"},
      {"space", " "}, {"spaces", " "}, {"ws", " "},    {"\\001", "\001"},  {"\\x01", "\001"}};
  if (const auto named = names.find(text); named != names.end()) return named->second;
  // A word, or what looks like an escape, is more likely a slip than a separator.
  const bool is_slip = text.size() > 1 && (text[0] == '\\' || std::ranges::all_of(text, is_letter));
  if (text.empty() || is_slip || !is_utf8(text) || text.find_first_of("\"\r\n") != text.npos) {
    throw usage_error(
        "{} cannot separate fields; give the characters themselves, or tab, space or \\x01",
        in_quotes(text));
  }
  return text;
}

void add_syntax_options(Options& options, SyntaxOptions& syntax) {
  options.add("delimiter TEXT", "characters, tab or space (default: by the first rows)",
              [&](const Argument& text) { syntax.separator = parse_separator(text.text); });
  options.add("no-quotes", "take every quote for data", syntax.no_quotes);
}

void add_dialect_options(Options& options, Dialect& dialect) {
  options.add("null WORD", "means no value; repeatable (default: NA, N/A, NULL)",
              [&dialect, words = std::vector<std::string>()](const Argument& word) mutable {
                words.push_back(word.text);
                dialect.nulls = Nulls(words);
              });
  options.add("first-year YEAR", "years of two digits lie in the hundred from this one",
              [&](const Argument& year) { dialect.first_year = parse_first_year(year.text); });
  options.add("decimal-comma", "read 12,5 as a number", [&](const Argument& /*flag*/) {
    dialect.decimal_mark = ',';
    dialect.is_mark_given = true;
  });
}

}  // namespace mrclean
