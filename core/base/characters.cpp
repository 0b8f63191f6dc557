#include "core/base/characters.h"

#include <algorithm>
#include <array>
#include <bit>
#include <clocale>
#include <cwchar>
#include <cwctype>

#include "core/base/error.h"
#include "core/base/text.h"

namespace mrclean {
namespace {

locale_t unicode_locale() {
  static const locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (locale == nullptr) throw failure("the locale C.UTF-8 is missing; install it");
  return locale;
}

// For a character of two bytes or more.
wint_t decode(std::string_view character) {
  wint_t code = static_cast<unsigned char>(character[0]) & (0x7FU >> character.size());
  for (const char c : character.substr(1)) code = code << 6 | (c & 0x3F);
  return code;
}

char* encode(char* out, wint_t code) {
  static constexpr std::array<wint_t, 4> leads = {0x00, 0xC0, 0xE0, 0xF0};
  size_t trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *out++ = static_cast<char>(leads[trailing] | code >> 6 * trailing);
  while (trailing-- > 0) *out++ = static_cast<char>(0x80 | (code >> 6 * trailing & 0x3F));
  return out;
}

}  // namespace

size_t count_characters(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(text, begins_character));
}

std::string_view first_characters(std::string_view text, size_t count) {
  const auto is_past = [&](char c) { return begins_character(c) && count-- == 0; };
  return {text.begin(), std::find_if(text.begin(), text.end(), is_past)};
}

std::string_view whole_characters(std::string_view text) {
  return text.empty() || is_utf8(text) ? text : first_characters(text, count_characters(text) - 1);
}

size_t display_width(std::string_view text) {
  const locale_t outer = uselocale(unicode_locale());
  size_t width = 0;
  while (!text.empty()) {
    const std::string_view character = first_characters(text, 1);
    text.remove_prefix(character.size());
    const bool is_known = character.size() > 1 && character.size() <= 4;
    const int columns = is_known ? wcwidth(static_cast<wchar_t>(decode(character))) : 1;
    width += columns < 0 ? 1 : static_cast<size_t>(columns);
  }
  uselocale(outer);
  return width;
}

std::string_view in_case(LetterCase wanted, std::string_view text, Arena& arena) {
  const bool upper = wanted == LetterCase::upper;
  char* out = arena.room(2 * text.size());  // a letter's other case may take a byte more
  while (!text.empty()) {
    const auto size = static_cast<size_t>(std::countl_one(static_cast<unsigned char>(text[0])));
    const std::string_view character = text.substr(0, std::max<size_t>(size, 1));
    text.remove_prefix(character.size());
    if (size == 0) {
      const char c = character[0];
      *out++ = upper && is_letter(c) ? static_cast<char>(c & ~0x20) : to_lower(c);
    } else if (size > 1 && size <= 4 && character.size() == size) {
      const auto convert = upper ? towupper_l : towlower_l;
      out = encode(out, convert(decode(character), unicode_locale()));
    } else {
      out = std::ranges::copy(character, out).out;
    }
  }
  return arena.keep(out);
}

}  // namespace mrclean
