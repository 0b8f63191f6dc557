#include "core/base/words.h"

#include <algorithm>

#include "core/base/text.h"

namespace mrclean {

bool is_among_words(std::string_view name, std::string_view words) {
  std::string bare;
  for (const char c : name) {
    if (c != '-' && c != '_' && c != '.') bare += to_lower(c);
  }
  return std::ranges::count(split(words, ' '), bare) > 0;
}

std::string mistyped_word(std::string_view name, std::span<const std::string> words) {
  constexpr size_t shortest_with_two_typos = 7;
  const std::string nearest = nearest_name(name, words);
  const size_t most_typos = name.size() < shortest_with_two_typos ? 1 : 2;
  return edit_distance(name, nearest) <= most_typos ? nearest : std::string();
}

}  // namespace mrclean
