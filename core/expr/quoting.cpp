#include "core/expr/quoting.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/base/characters.h"
#include "core/data/names.h"

namespace mrclean::expr {

std::string quoted_name(std::string_view name) {
  constexpr auto keywords =
      std::to_array<std::string_view>({"and", "or", "not", "in", "null", "true", "false"});
  const auto is_plain = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '.'; };
  if (!name.empty() && is_letter(name.front()) && std::ranges::all_of(name, is_plain) &&
      std::ranges::count(keywords, loose_name(name)) == 0)
    return std::string(name);
  std::string quoted = "`";
  while (!name.empty()) {
    const char* start = name.data();
    const char32_t code = take_character(name);
    if (is_control(code)) {
      quoted += ' ';
    } else if (code == '`') {
      quoted += "``";
    } else {
      quoted.append(start, name.data());
    }
  }
  return quoted + '`';
}

std::string quoted_text(std::string_view text) {
  // The lexer keeps a backslash before these, so it need not be doubled. That keeps a regular
  // expression readable.
  constexpr std::string_view regex_escapes = "dDsSwWbpPAz.+*?()[]{}|^$-";
  std::string quoted = "\"";
  while (!text.empty()) {
    const char* start = text.data();
    const char32_t code = take_character(text);
    const bool begins_regex_escape =
        code == '\\' && !text.empty() && regex_escapes.find(text.front()) != text.npos;
    const bool is_unseen = is_control(code) || (code != ' ' && is_white_space(code));
    if (code == '\n') {
      quoted += "\\n";
    } else if (code == '\t') {
      quoted += "\\t";
    } else if (is_unseen) {
      quoted += fmt::format("\\u{{{:X}}}", static_cast<uint32_t>(code));
    } else {
      if (code == '"' || (code == '\\' && !begins_regex_escape)) quoted += '\\';
      quoted.append(start, text.data());
    }
  }
  return quoted + '"';
}

std::string regex_for(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (std::string_view(R"(\.+*?()[]{}|^$)").find(c) != text.npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

size_t find_closing_quote(std::string_view text, size_t start) {
  const char quote = text[start];
  for (size_t at = start + 1; at < text.size(); ++at) {
    if (text[at] == quote) return at;
    if (text[at] == '\\' && quote != '`') ++at;
  }
  return text.size();
}

}  // namespace mrclean::expr
