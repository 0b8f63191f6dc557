#include "core/base/folding.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <vector>

#include "core/base/characters.h"
#include "core/base/respelling.h"
#include "core/base/vector/lanes.h"

namespace mrclean {
namespace {

utf8proc_category_t category_of(char32_t code) {
  return utf8proc_category(static_cast<int32_t>(code));
}

// The block of Combining Diacritical Marks has the accents of Latin and Greek.
bool is_accent(char32_t code) { return code >= 0x300 && code <= 0x36F; }

bool is_latin_or_greek(char32_t code) {
  constexpr char32_t first_cyrillic = 0x400;
  const utf8proc_category_t category = category_of(code);
  return code < first_cyrillic && category >= UTF8PROC_CATEGORY_LU &&
         category <= UTF8PROC_CATEGORY_LT;
}

bool is_punctuation(char32_t code) {
  const utf8proc_category_t category = category_of(code);
  return category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

// Returns the first part of the character's canonical decomposition. Unicode does not decompose
// letters with strokes, so they are listed here.
char32_t base_of(char32_t code) {
  constexpr std::u32string_view stroked = U"ØøŁłĐđĦħŦŧı";
  constexpr std::u32string_view plain = U"OoLlDdHhTti";
  constexpr size_t most_parts = 4;
  std::array<int32_t, most_parts> parts{static_cast<int32_t>(code)};
  utf8proc_decompose_char(parts[0], parts.data(), most_parts, UTF8PROC_DECOMPOSE, nullptr);
  const auto base = static_cast<char32_t>(parts[0]);
  const size_t at = stroked.find(base);
  return at == std::u32string_view::npos ? base : plain[at];
}

std::string_view without_punctuation(std::string_view text, Arena& arena) {
  char* out = arena.room(text.size());
  while (!text.empty()) {
    const char* start = text.data();
    if (!is_punctuation(take_character(text))) out = std::copy(start, text.data(), out);
  }
  return arena.keep(out);
}

}  // namespace

std::string_view unaccented(std::string_view text, Arena& arena) {
  if (!holds_any(text, [](Lanes bytes) { return bytes > last_ascii_byte; })) return text;
  char* out = arena.room(text.size());  // no letter is longer without its accent
  bool is_in_letter = false;
  while (!text.empty()) {
    const char* start = text.data();
    const char32_t code = take_character(text);
    if (is_in_letter && is_accent(code)) continue;
    const char32_t base = is_ascii_code(code) ? code : base_of(code);
    is_in_letter = is_latin_or_greek(base);
    out = is_in_letter ? write_character(out, base) : std::copy(start, text.data(), out);
  }
  return arena.keep(out);
}

std::string_view fingerprint_of(std::string_view text, Arena& arena) {
  text = unaccented(normal_form(text, arena), arena);
  text = in_case(LetterCase::lower, text, arena);
  text = squeezed(without_punctuation(text, arena), arena);
  if (text.find(' ') == std::string_view::npos) return text;

  std::vector<std::string_view> words;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find(' ', start), text.size());
    words.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());

  char* const first = arena.room(text.size());
  char* out = first;
  for (const std::string_view word : words) {
    if (out != first) *out++ = ' ';
    out += word.copy(out, word.size());
  }
  return arena.keep(out);
}

}  // namespace mrclean
