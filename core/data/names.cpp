#include "core/data/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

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

std::vector<std::string_view> split_list(std::string_view list) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; end != std::string_view::npos; list.remove_prefix(end + 1)) {
    end = find_outside_backquotes(list, ',');
    parts.push_back(trim(list.substr(0, end)));
  }
  return parts;
}

std::string plain_name(std::string_view spelling) {
  spelling = trim(spelling);
  if (spelling.size() < 2 || spelling.front() != '`' || spelling.back() != '`') {
    return std::string(spelling);
  }
  std::string name;
  for (size_t at = 1; at + 1 < spelling.size(); at += spelling[at] == '`' ? 2 : 1) {
    name += spelling[at];
  }
  return name;
}

std::string loose_name(std::string_view name) {
  Arena arena;
  char* out = arena.room(3 * name.size());
  while (!name.empty()) {
    const char32_t code = take_character(name);
    out = write_character(out, is_control(code) ? ' ' : code);
  }
  return std::string(in_case(LetterCase::lower, squeezed(arena.keep(out), arena), arena));
}

std::vector<std::string> distinct_names(std::span<const Column> columns) {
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
    while (is_taken && !uses.emplace(name = fmt::format("{}_{}", stem, ++count), 1).second) {
    }
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace mrclean
