#include "core/regex/unicode_sets.h"

#include <fmt/format.h>

#include <cstdint>

#include "core/base/characters.h"

namespace mrclean {
namespace {

// Each set is spelled as it stands within brackets. None ends in a single character, which a hyphen
// after it would make the start of a range.
constexpr std::string_view word_set = R"(_\pL\pM\pN)";
constexpr std::string_view space_set =
    R"(\t-\r \x{85}\x{A0}\x{1680}\x{202F}\x{205F}\x{3000}\x{2000}-\x{200A}\x{2028}-\x{2029})";
constexpr std::string_view all_but_spaces =
    R"(\x{0}-\x{8}\x{E}-\x{1F}!-\x{84}\x{86}-\x{9F}\x{A1}-\x{167F}\x{1681}-\x{1FFF})"
    R"(\x{200B}-\x{2027}\x{202A}-\x{202E}\x{2030}-\x{205E}\x{2060}-\x{2FFF}\x{3001}-\x{10FFFF})";

// RE2 has no name for the characters that its tables lack, so these are spelled out as ranges.
const std::string& all_but_words() {
  static const std::string ranges = [] {
    std::string text;
    for (uint32_t code = 0; code <= last_unicode_code; ++code) {
      if (is_word_character(code)) continue;
      const uint32_t first = code;
      while (code < last_unicode_code && !is_word_character(code + 1)) ++code;
      text += fmt::format("\\x{{{:X}}}-\\x{{{:X}}}", first, code);
    }
    return text;
  }();
  return ranges;
}

// Returns the size of a piece that opens with two bytes and runs through `end`.
size_t size_up_to(std::string_view text, std::string_view end) {
  const size_t at = text.find(end, 2);
  return at == text.npos ? text.size() : at + end.size();
}

// Calls `visit(piece, is_in_brackets)` for the pieces of a pattern. An escape's backslash and the
// byte after it are one piece.
template <typename Visit>
void for_each_piece(std::string_view rest, Visit visit) {
  bool is_in_brackets = false;
  while (!rest.empty()) {
    size_t size = 1;
    if (rest.starts_with("\\Q")) {
      size = size_up_to(rest, "\\E");
    } else if (rest.starts_with('\\')) {
      size = 2;
    } else if (!is_in_brackets && rest.starts_with('[')) {
      is_in_brackets = true;
      if (rest.substr(size).starts_with('^')) ++size;
      if (rest.substr(size).starts_with(']')) ++size;  // here it is a member, and closes nothing
    } else if (is_in_brackets && rest.starts_with("[:") && rest.find(":]", 2) != rest.npos) {
      size = size_up_to(rest, ":]");
    } else if (rest.starts_with(']')) {
      is_in_brackets = false;
    }
    visit(rest.substr(0, size), is_in_brackets);
    rest.remove_prefix(size);
  }
}

std::string rewritten(std::string_view piece, bool is_in_brackets) {
  const bool is_word = piece == "\\w" || piece == "\\W";
  const bool is_negated = piece == "\\W" || piece == "\\S";
  if (!is_word && !is_negated && piece != "\\s") return std::string(piece);
  const std::string_view set = is_word ? word_set : space_set;
  if (!is_in_brackets) return fmt::format("[{}{}]", is_negated ? "^" : "", set);
  if (!is_negated) return std::string(set);
  return is_word ? all_but_words() : std::string(all_but_spaces);
}

}  // namespace

bool is_word_character(char32_t code) { return code == '_' || is_alphanumeric_code(code); }

std::string escaped_letters(std::string_view pattern) {
  std::string letters;
  for_each_piece(pattern, [&](std::string_view piece, bool /*is_in_brackets*/) {
    if (piece.starts_with('\\')) letters += piece[1];
  });
  return letters;
}

std::string with_unicode_sets(std::string_view pattern) {
  std::string result;
  for_each_piece(pattern, [&](std::string_view piece, bool is_in_brackets) {
    result += rewritten(piece, is_in_brackets);
  });
  return result;
}

}  // namespace mrclean
