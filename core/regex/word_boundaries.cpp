#include "core/regex/word_boundaries.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cassert>

#include "core/base/characters.h"
#include "core/regex/unicode_sets.h"

namespace mrclean {
namespace {

constexpr char unit_guard = '\x01';

char mark_of(char32_t code) {
  if (code == '\n') return '\n';
  return is_word_character(code) ? '_' : ' ';
}

// Turns a pattern for one character into a pattern for its unit.
std::string unit_pattern(std::string_view character) {
  return fmt::format(R"((?:[_\n ]\x{{1}}{}[_\n ]))", character);
}

// Spells out the text between \Q and \E.
std::string unit_patterns_of_literal(std::string_view text) {
  std::string pattern;
  while (!text.empty()) {
    const auto code = static_cast<uint32_t>(take_character(text));
    pattern += unit_pattern(fmt::format("\\x{{{:X}}}", code));
  }
  return pattern;
}

}  // namespace

std::string for_marked_text(std::string_view pattern) {
  // These parts of a pattern match no character themselves, and so stay as they are.
  static const RE2 structure(R"((\(\?P?<[^>]*>|\(\?[a-zA-Z-]*[:)])"  // a named group, or flags
                             R"(|\{(?:0|[1-9]\d{0,8})(?:,(?:0|[1-9]\d{0,8})?)?\})"  // a count
                             R"(|\\[bBAz]|[()|*+?^$]))");
  static const RE2 literal(R"((?s)\\Q(.*?)(?:\\E|\z))");
  static const RE2 one_character(
      R"((?s)(\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*\])"  // a class
      R"(|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]{1,3})"     // a property, or a character's code
      R"(|\\.|.))");

  std::string result;
  re2::StringPiece rest(pattern.data(), pattern.size());
  std::string piece;
  while (true) {
    if (RE2::Consume(&rest, structure, &piece)) {
      result += piece;
    } else if (RE2::Consume(&rest, literal, &piece)) {
      result += unit_patterns_of_literal(piece);
    } else if (RE2::Consume(&rest, one_character, &piece)) {
      result += unit_pattern(piece);
    } else {
      assert(rest.empty());
      return result;
    }
  }
}

MarkedText::MarkedText(std::string_view original) : original_(original) {
  constexpr size_t bytes_added_to_each = 3;
  const size_t count = count_characters(original);
  starts_.reserve(count + 1);
  marked_.reserve(original.size() + bytes_added_to_each * count + 1);
  for (std::string_view rest = original; !rest.empty();) {
    starts_.push_back({original.size() - rest.size(), marked_.size()});
    const char* start = rest.data();
    const char mark = mark_of(take_character(rest));
    marked_.push_back(mark);
    marked_.push_back(unit_guard);
    marked_.append_padded({start, rest.data()});
    marked_.push_back(mark);
  }
  starts_.push_back({original.size(), marked_.size()});
}

const MarkedText::Start& MarkedText::start_from(size_t offset, size_t Start::*member) const {
  assert(offset <= starts_.back().*member);
  return *std::ranges::lower_bound(starts_, offset, {}, member);
}

size_t MarkedText::unit_from_original(size_t offset) const {
  return start_from(offset, &Start::in_original).in_marked;
}

size_t MarkedText::unit_from(size_t offset) const {
  return start_from(offset, &Start::in_marked).in_marked;
}

std::string_view MarkedText::original_of(std::string_view units) const {
  const auto offset = static_cast<size_t>(units.data() - marked_.data());
  const size_t start = start_from(offset, &Start::in_marked).in_original;
  const size_t end = start_from(offset + units.size(), &Start::in_marked).in_original;
  return original_.substr(start, end - start);
}

}  // namespace mrclean
