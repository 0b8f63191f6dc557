#include "core/regex/word_boundaries.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cstring>

#include "core/base/characters.h"
#include "core/regex/unicode_sets.h"

namespace mrclean {
namespace {

constexpr char unit_guard = '\x01';
constexpr size_t bytes_added_to_each = 3;

char mark_of(char32_t code) {
  if (code == '\n') return '\n';
  return is_word_character(code) ? '_' : ' ';
}

const std::array<char, last_ascii_byte + 1>& ascii_marks() {
  static const auto marks = [] {
    std::array<char, last_ascii_byte + 1> all{};
    for (char32_t code = 0; code < all.size(); ++code) all[code] = mark_of(code);
    return all;
  }();
  return marks;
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
  assert(original.size() <= UINT32_MAX);
  const auto& marks = ascii_marks();
  char* out = marked_.room((1 + bytes_added_to_each) * original.size());
  starts_.reserve(original.size() + 1);
  for (std::string_view rest = original; !rest.empty();) {
    const auto lead = static_cast<unsigned char>(rest.front());
    char mark = 0;
    size_t size = 1;
    if (is_ascii_code(lead)) {
      mark = marks[lead];
    } else {
      std::string_view after = rest;
      mark = mark_of(take_character(after));
      size = rest.size() - after.size();
    }
    starts_.push_back(static_cast<uint32_t>(original.size() - rest.size()));
    *out++ = mark;
    *out++ = unit_guard;
    // The original is padded, so a copy of a fixed size is safe.
    std::memcpy(out, rest.data(), longest_utf8_character);
    out += size;
    *out++ = mark;
    rest.remove_prefix(size);
  }
  marked_.end_at(out);
  starts_.push_back(static_cast<uint32_t>(original.size()));
}

size_t MarkedText::offset_of_unit(size_t index) const {
  return starts_[index] + bytes_added_to_each * index;
}

size_t MarkedText::index_of_unit_from(size_t offset) const {
  assert(offset <= marked_.size());
  const auto is_before = [&](const uint32_t& start) {
    return offset_of_unit(&start - starts_.data()) < offset;
  };
  return std::ranges::partition_point(starts_, is_before) - starts_.begin();
}

size_t MarkedText::unit_from_original(size_t offset) const {
  assert(offset <= original_.size());
  return offset_of_unit(std::ranges::lower_bound(starts_, offset) - starts_.begin());
}

size_t MarkedText::unit_from(size_t offset) const {
  return offset_of_unit(index_of_unit_from(offset));
}

std::string_view MarkedText::original_of(std::string_view units) const {
  const auto offset = static_cast<size_t>(units.data() - marked_.data());
  const size_t start = starts_[index_of_unit_from(offset)];
  const size_t end = starts_[index_of_unit_from(offset + units.size())];
  return original_.substr(start, end - start);
}

}  // namespace mrclean
