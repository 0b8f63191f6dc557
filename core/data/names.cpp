#include "core/data/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <map>

#include "core/base/caret.h"
#include "core/base/characters.h"
#include "core/base/respelling.h"

namespace mrclean {

size_t find_outside_backquotes(std::string_view text, char separator) {
  bool inside = false;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '`') inside = !inside;
    if (text[at] == separator && !inside) return at;
  }
  return std::string_view::npos;
}

std::vector<std::string_view> split_outside_backquotes(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const size_t end = find_outside_backquotes(text, separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> split_list(std::string_view list) {
  std::vector<std::string_view> parts = split_outside_backquotes(list, ',');
  for (std::string_view& part : parts) part = trim(part);
  return parts;
}

Error error_in_list(std::string_view list, std::string_view item, std::string_view what) {
  assert(item.begin() >= list.begin() && item.end() <= list.end());
  return error_with_caret(what, list, static_cast<size_t>(trim(item).data() - list.data()));
}

std::string plain_name(std::string_view spelling) {
  spelling = trim(spelling);
  if (spelling.size() < 2 || spelling.front() != '`' || spelling.back() != '`') {
    return std::string(spelling);
  }
  std::string name;
  for (size_t at = 1; at + 1 < spelling.size(); ++at) {
    name += spelling[at];
    if (spelling[at] == '`') ++at;  // it is doubled
  }
  return name;
}

std::string loose_name(std::string_view name) {
  Arena arena;
  char* out = arena.room(longest_utf8_character * name.size());
  while (!name.empty()) {
    const char32_t code = take_character(name);
    out = write_character(out, is_control(code) ? ' ' : code);
  }
  return std::string(in_case(LetterCase::lower, squeezed(arena.keep(out), arena), arena));
}

std::vector<std::string> distinct_names(std::span<const Column> columns) {
  // Each name that a column has or has been given, with the last number that was put after it. That
  // is 1 once the bare name is taken, and 0 while it is kept for a later column.
  std::map<std::string, size_t> uses;
  for (const Column& column : columns) uses[column.name] = 0;
  std::vector<std::string> names;
  for (const Column& column : columns) {
    const std::string stem =
        column.name.empty() ? fmt::format("c{}", names.size() + 1) : column.name;
    const bool is_taken = column.name.empty() ? uses.contains(stem) : uses[stem] > 0;
    size_t& count = uses[stem];
    count = std::max<size_t>(count, 1);
    std::string name = stem;
    if (is_taken) {
      do {
        ++count;
        name = fmt::format("{}_{}", stem, count);
      } while (uses.contains(name));
      uses[name] = 1;
    }
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace mrclean
