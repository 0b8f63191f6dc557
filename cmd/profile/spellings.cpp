#include "cmd/profile/spellings.h"

#include <algorithm>
#include <unordered_map>

#include "core/base/characters.h"
#include "core/base/mojibake.h"
#include "core/base/respelling.h"
#include "core/expr/quoting.h"

namespace mrclean {
namespace {

// Gives the letters in lower case. İ stays as it is, since it is another letter than i, and ς
// becomes σ, which it stands for at the end of a word.
std::u32string letters_of(std::string_view padded, Arena& arena) {
  const std::string_view text = squeezed(padded, arena);
  const std::u32string written = characters_of(text);
  std::u32string letters = characters_of(in_case(LetterCase::lower, text, arena));
  for (size_t i = 0; i < letters.size(); ++i) {
    if (written[i] == U'İ') letters[i] = U'İ';
    if (letters[i] == U'ς') letters[i] = U'σ';
  }
  return letters;
}

}  // namespace

std::u32string characters_of(std::string_view text) {
  std::u32string characters;
  while (!text.empty()) characters += take_character(text);
  return characters;
}

void sort_commonest_first(Spellings& spellings) {
  std::ranges::stable_sort(spellings, std::greater(),
                           [](const Spelling& each) { return each.cases.count; });
}

Spellings spellings_of(const ColumnProfile& column) {
  Spellings spellings;
  std::unordered_map<std::string_view, size_t> places;
  Arena arena;
  for (const Cases& value : column.vocabulary) {
    arena.clear();
    const std::string_view text = trim_white_space(value.sample);
    const std::string_view padded = arena.copy(text);
    if (text.empty() || is_placeholder(padded) || text.starts_with('{') || text.starts_with('[') ||
        is_mojibake(arena.copy(value.sample)))
      continue;
    const auto [place, is_new] = places.emplace(text, spellings.size());
    if (is_new) spellings.push_back({std::string(text), letters_of(padded, arena), {}});
    spellings[place->second].cases += value;
  }
  // Among spellings that are equally common, one without invisible characters or double spaces is
  // likelier to be right.
  std::ranges::stable_partition(spellings, [&](const Spelling& each) {
    arena.clear();
    return !has_invisible(arena.copy(each.text)) && each.text.find("  ") == std::string::npos;
  });
  sort_commonest_first(spellings);
  return spellings;
}

void Replacements::add(const Spelling& odd, const std::string& usual) {
  constexpr size_t most_pairs = 2000;
  if (odd.cases.first.position < cases.first.position) example = usual;
  cases += odd.cases;
  if (constants.size() < 2 * most_pairs)
    constants.insert(constants.end(), {expr::quoted_text(odd.text), expr::quoted_text(usual)});
}

}  // namespace mrclean
