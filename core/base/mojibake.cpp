#include "core/base/mojibake.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "core/base/characters.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/vector/lanes.h"

// Each character of mojibake stands for one byte, and those bytes are valid UTF-8. Real text hardly
// ever passes that test. The exception is an accented letter at the end of a word and before a
// closing mark, as in NESTLÉ®, so text is left alone if it has nothing else past ASCII.

namespace mrclean {
namespace {

// Windows-1252 differs from Latin-1 only in these bytes.
constexpr unsigned first_windows_byte = 0x80;
using WindowsCharacters = std::array<char32_t, 32>;

// The five bytes that have no character are left as 0.
WindowsCharacters load_windows_characters() {
  iconv_t converter = iconv_open("WCHAR_T", "WINDOWS-1252");
  if (reinterpret_cast<intptr_t>(converter) == -1)
    throw failure("this system's iconv lacks Windows-1252");
  WindowsCharacters characters{};
  for (unsigned i = 0; i < characters.size(); ++i) {
    auto byte = static_cast<char>(first_windows_byte + i);
    char* in = &byte;
    auto* out = reinterpret_cast<char*>(&characters[i]);
    size_t in_left = 1;
    size_t out_left = sizeof(char32_t);
    iconv(converter, &in, &in_left, &out, &out_left);
  }
  iconv_close(converter);
  return characters;
}

std::optional<char> byte_behind(char32_t code) {
  constexpr char32_t last_latin1 = 0xFF;
  if (code <= last_latin1) return static_cast<char>(code);
  static const WindowsCharacters characters = load_windows_characters();
  const auto* const found = std::ranges::find(characters, code);
  if (found == characters.end()) return std::nullopt;
  return static_cast<char>(first_windows_byte + (found - characters.begin()));
}

// Tells whether `code`, after the character `previous`, reads as the last letter of a word, or as
// the sign of multiplication. Letters before Æ begin the commonest mojibake, so they never do.
bool may_end_word(char32_t previous, char32_t code) {
  if (!is_ascii_code(previous) || code < U'Æ') return false;
  const auto before = static_cast<char>(previous);
  if (code == U'×') return is_digit(before);
  const bool is_capital = code < U'ß';
  return is_letter(before) && (!is_capital || before != to_lower(before));
}

bool may_follow_word(char32_t code) {
  constexpr std::u32string_view marks = U"’‘”“»«›…®™©–—†‡•·²³¹£¥¼½¾\u00A0";
  return marks.find(code) != std::u32string_view::npos;
}

// Returns the bytes that were misread as `text`, if it is mojibake.
std::optional<std::string> bytes_behind(std::string_view text) {
  // The lead byte of any multi-byte character is misread as a letter from Â to ô, and the UTF-8 of
  // all those begins with this byte.
  constexpr unsigned char lead_of_latin1_letter = 0xC3;
  if (!holds_any(text, [](Lanes bytes) { return bytes == lead_of_latin1_letter; }))
    return std::nullopt;
  std::string bytes;
  bool may_be_real_text = true;
  for (char32_t previous = ' '; !text.empty();) {
    const char32_t code = take_character(text);
    const std::optional<char> byte = byte_behind(code);
    if (!byte) return std::nullopt;
    if (!is_ascii_code(code))
      may_be_real_text &=
          begins_character(*byte) ? may_end_word(previous, code) : may_follow_word(code);
    bytes += *byte;
    previous = code;
  }
  if (may_be_real_text || !is_utf8(bytes)) return std::nullopt;
  return bytes;
}

}  // namespace

bool is_mojibake(std::string_view text) { return bytes_behind(text).has_value(); }

// Each round halves the bytes past ASCII at least, so the rounds are few.
std::string_view repaired(std::string_view text, Arena& arena) {
  while (const std::optional<std::string> bytes = bytes_behind(text)) text = arena.copy(*bytes);
  return text;
}

}  // namespace mrclean
