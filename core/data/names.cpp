#include "core/data/names.h"

#include "core/base/text.h"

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

}  // namespace mrclean
