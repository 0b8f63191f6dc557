#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/base/vector/lanes.h"
#include "core/regex/word_boundaries.h"

namespace mrclean {

// A set of characters that a text keeps to, or that an engine may be given. Each set includes those
// before it. RE2 and PCRE2 may know different versions of Unicode, and agree only on the first two.
enum class Repertoire : uint8_t {
  plain,    // ASCII but for the vertical tab, which RE2's \s lacks
  settled,  // also the blocks that have gained no letter, mark or number since Unicode 14
  all,
};

// Padded text that is searched, perhaps many times. What is derived from it is made once, and only
// if it is asked for.
class Subject {
 public:
  explicit Subject(std::string_view padded) : text_(padded) {}

  std::string_view text() const { return text_; }
  bool is_within(Repertoire repertoire) {
    if (repertoire == Repertoire::all) return true;
    if (!repertoire_) repertoire_ = find_repertoire();
    return *repertoire_ <= repertoire;
  }
  const MarkedText& marked() {
    if (!marked_) marked_ = std::make_unique<MarkedText>(text_);
    return *marked_;
  }

 private:
  Repertoire find_repertoire() const {
    if (!holds_any(text_, [](Lanes bytes) { return (bytes >= 0x80) | (bytes == '\v'); }))
      return Repertoire::plain;
    // These bytes begin U+0800 to U+1FFF, U+A000 to U+AFFF, and all past U+FFFF.
    const auto may_be_new = [](Lanes bytes) {
      return (bytes == 0xE0) | (bytes == 0xE1) | (bytes == 0xEA) | (bytes >= 0xF0);
    };
    return holds_any(text_, may_be_new) ? Repertoire::all : Repertoire::settled;
  }

  std::string_view text_;
  std::optional<Repertoire> repertoire_;
  std::unique_ptr<MarkedText> marked_;
};

}  // namespace mrclean
