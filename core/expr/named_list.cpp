#include "core/expr/named_list.h"

#include "core/base/text.h"
#include "core/data/names.h"
#include "core/expr/quoting.h"

namespace mrclean::expr {
namespace {

// Returns the offset of the first of `wanted` that neither brackets nor quotes hold, or else the
// text's size. In a name, an apostrophe or an inch mark opens no quote.
size_t find_at_top(std::string_view text, size_t from, std::string_view wanted, bool is_name) {
  size_t depth = 0;
  for (size_t at = from; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '`' || ((c == '"' || c == '\'') && (depth > 0 || !is_name))) {
      at = find_closing_quote(text, at);
    } else if (c == '(') {
      ++depth;
    } else if (c == ')' && depth > 0) {
      --depth;
    } else if (depth == 0 && wanted.find(c) != wanted.npos) {
      return at;
    }
  }
  return text.size();
}

}  // namespace

std::vector<NamedItem> split_named_list(std::string_view list) {
  std::vector<NamedItem> items;
  size_t begin = 0;
  do {
    while (begin < list.size() && is_space(list[begin])) ++begin;
    NamedItem item{.name = {},
                   .begin = begin,
                   .expression = begin,
                   .end = find_at_top(list, begin, "=,", /*is_name=*/true)};
    if (list.substr(item.end).starts_with('=')) {
      item.name = plain_name(list.substr(begin, item.end - begin));
      item.expression = item.end + 1;
      item.end = find_at_top(list, item.expression, ",", /*is_name=*/false);
    }
    begin = item.end + 1;
    items.push_back(std::move(item));
  } while (begin <= list.size());
  return items;
}

}  // namespace mrclean::expr
