#include "cmd/cli/syntax_options.h"

#include <map>

#include "core/base/characters.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace mrclean {
namespace {

std::string parse_separator(const std::string& text) {
  const std::map<std::string, std::string> names{
      {"tab", "\t"},  {"\\t", "\t"},   {"comma", ","}, {"semicolon", ";"}, {"pipe", "|"},
      {"space", " "}, {"spaces", " "}, {"ws", " "},    {"\\001", "\001"},  {"\\x01", "\001"}};
  if (const auto named = names.find(text); named != names.end()) return named->second;
  if (count_characters(text) != 1 || !is_utf8(text) || text == "\"" || is_line_end(text[0])) {
    throw usage_error("{} cannot separate fields; give one character, or tab, space or \\x01",
                      in_quotes(text));
  }
  return text;
}

}  // namespace

void add_syntax_options(Options& options, SyntaxOptions& syntax) {
  options.add("delimiter CHAR", "a character, tab or space (default: by the first rows)",
              [&](const Argument& text) { syntax.separator = parse_separator(text.text); });
  options.add("no-quotes", "take every quote for data", syntax.no_quotes);
}

void add_dialect_options(Options& options, Dialect& dialect) {
  options.add("null WORD", "means no value; repeatable (default: NA, N/A, NULL)",
              [&dialect, words = std::vector<std::string>()](const Argument& word) mutable {
                words.push_back(word.text);
                dialect.nulls = Nulls(words);
              });
  options.add("decimal-comma", "read 12,5 as a number",
              [&](const Argument& /*flag*/) { dialect.decimal_mark = ','; });
}

}  // namespace mrclean
