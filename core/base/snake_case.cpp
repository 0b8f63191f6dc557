#include "core/base/snake_case.h"

#include <utf8proc.h>

#include <array>
#include <cassert>
#include <vector>

#include "core/base/characters.h"
#include "core/base/respelling.h"

namespace mrclean {
namespace {

enum class Kind : uint8_t { gap, capital, small, digit, caseless };

struct Character {
  char32_t code = 0;
  Kind kind = Kind::gap;
};

Kind kind_of(char32_t code) {
  const utf8proc_category_t category = utf8proc_category(static_cast<int32_t>(code));
  if (category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LT) return Kind::capital;
  if (category == UTF8PROC_CATEGORY_LL) return Kind::small;
  if (category >= UTF8PROC_CATEGORY_LM && category <= UTF8PROC_CATEGORY_ME) return Kind::caseless;
  if (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO) return Kind::digit;
  return Kind::gap;
}

// Apostrophes are left out, as they part no words. One gap is put before the text and two after it,
// so that begins_word() can look at the neighbours of any character.
std::vector<Character> characters_of(std::string_view text) {
  std::vector<Character> characters(1);
  while (!text.empty()) {
    const char32_t code = take_character(text);
    if (code != U'\'' && code != U'’') characters.push_back({code, kind_of(code)});
  }
  characters.resize(characters.size() + 2);
  return characters;
}

bool begins_word(const std::vector<Character>& text, size_t at) {
  assert(at > 0 && at + 2 < text.size());
  const Kind before = text[at - 1].kind;
  if (before == Kind::gap) return true;
  if (text[at].kind != Kind::capital) return false;
  if (before == Kind::small) return true;
  // The s of userIDs belongs to the capitals before it.
  const bool is_plural = text[at + 1].code == U's' && text[at + 2].kind != Kind::small;
  return text[at + 1].kind == Kind::small && !is_plural;
}

}  // namespace

std::string in_snake_case(std::string_view name) {
  Arena arena;
  const std::vector<Character> text = characters_of(normal_form(arena.copy(name), arena));
  std::string words;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at].kind == Kind::gap) continue;
    if (!words.empty() && begins_word(text, at)) words += '_';
    std::array<char, longest_utf8_character> bytes{};
    words.append(bytes.data(), write_character(bytes.data(), text[at].code));
  }
  return std::string(in_case(LetterCase::lower, arena.copy(words), arena));
}

}  // namespace mrclean
