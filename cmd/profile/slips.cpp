#include "cmd/profile/slips.h"

#include <algorithm>
#include <array>

#include "cmd/profile/spellings.h"

// The search goes to the first place where two texts differ, and tries each kind of slip there. It
// is at most three deep, so it needs no table. The slips that it finds are then judged by the words
// that they fall in.

namespace mrclean {
namespace {

using Text = std::u32string_view;

constexpr char32_t first_past_ascii = 0x80;

// Whether it is a letter of an alphabet. A Chinese character is a whole word, so one in place of
// another is no slip.
bool is_alphabetic(char32_t code) {
  constexpr char32_t first_accented = 0xC0;
  constexpr char32_t first_punctuation = 0x2000;
  return is_small_letter(code) || (code >= first_accented && code < first_punctuation);
}

// Gives a NUL past either end of the text. The place before the first wraps around.
char32_t at(Text text, size_t place) { return place < text.size() ? text[place] : 0; }

bool is_beside_digit(Text text, size_t place) {
  return is_digit_code(at(text, place - 1)) || is_digit_code(at(text, place + 1));
}

// Whether a slip could add or lose the character. Beside a digit it could not: 12a is the house
// next to 12.
bool may_come_or_go(Text text, size_t place) {
  return (is_alphabetic(at(text, place)) || at(text, place) == ' ') &&
         !is_beside_digit(text, place);
}

// Whether a slip could put `typed` in place of the character that was meant.
bool may_stand_for(char32_t typed, Text meant, size_t place) {
  const char32_t right = at(meant, place);
  if (typed == 0 || right == 0) return false;
  // The letters up to f are digits in some ids, and follow the numbers of houses.
  if (is_digit_code(right)) return is_alphabetic(typed) && typed > 'f';
  if (is_digit_code(typed))
    return is_alphabetic(at(meant, place - 1)) && is_alphabetic(right) &&
           is_alphabetic(at(meant, place + 1));
  if (is_alphabetic(typed)) return is_alphabetic(right) || right < first_past_ascii;
  return is_alphabetic(right) && typed < first_past_ascii;
}

// The place of a slip in each of the two texts.
struct Slip {
  size_t in_typed;
  size_t in_meant;
};

class SlipSearch {
 public:
  SlipSearch(Text typed, Text meant) : typed_(typed), meant_(meant) {}

  // Whether the texts agree from these places on, but for `left` slips at most.
  bool agree(size_t in_typed, size_t in_meant, size_t left) {
    while (in_typed < typed_.size() && in_meant < meant_.size() &&
           typed_[in_typed] == meant_[in_meant]) {
      ++in_typed;
      ++in_meant;
    }
    if (in_typed == typed_.size() && in_meant == meant_.size()) return true;
    if (left == 0) return false;

    slips_.push_back({in_typed, in_meant});
    const bool is_swap = is_alphabetic(at(typed_, in_typed)) &&
                         is_alphabetic(at(meant_, in_meant)) &&
                         at(typed_, in_typed) == at(meant_, in_meant + 1) &&
                         at(typed_, in_typed + 1) == at(meant_, in_meant);
    const bool agrees =
        (is_swap && agree(in_typed + 2, in_meant + 2, left - 1)) ||
        (may_stand_for(at(typed_, in_typed), meant_, in_meant) &&
         agree(in_typed + 1, in_meant + 1, left - 1)) ||
        (may_come_or_go(typed_, in_typed) && agree(in_typed + 1, in_meant, left - 1)) ||
        (may_come_or_go(meant_, in_meant) && agree(in_typed, in_meant + 1, left - 1));
    if (!agrees) slips_.pop_back();
    return agrees;
  }

  const std::vector<Slip>& slips() const { return slips_; }

 private:
  Text typed_;
  Text meant_;
  std::vector<Slip> slips_;
};

// The run of letters that holds the place, or ends just before it.
Text word_at(Text text, size_t place) {
  size_t start = place;
  size_t end = place;
  while (is_alphabetic(at(text, start - 1))) --start;
  while (is_alphabetic(at(text, end))) ++end;
  return text.substr(start, end - start);
}

// Whether the word belongs to a series whose members differ by a letter, as Roman numerals do.
bool is_of_series(Text word) {
  constexpr auto words = std::to_array<Text>(
      {U"jan", U"jun", U"jul", U"mar", U"may", U"man", U"men", U"woman", U"women", U"mr",
       U"ms",  U"mrs", U"jr",  U"sr",  U"ne",  U"nw",  U"se",  U"sw",    U"am",    U"pm"});
  return word.find_first_not_of(U"ivx") == Text::npos || std::ranges::count(words, word) > 0;
}

// Whether a word with so many slips is still the same word. Several must spare its first letter,
// or export would pass for import, and south for north.
bool is_still_same_word(Text typed, Text meant, size_t slips) {
  constexpr size_t letters_for_each_slip = 3;
  if (slips == 1) return true;
  return slips * letters_for_each_slip <= meant.size() && at(typed, 0) == at(meant, 0);
}

// Gives nothing if one of the slips makes another word.
std::optional<Mistyping> judge(Text typed, Text meant, const std::vector<Slip>& slips) {
  constexpr size_t shortest_sure_word = 3;
  const bool is_code = meant.find(' ') == Text::npos && std::ranges::any_of(meant, is_digit_code);
  // It stays doubtful unless one slip is sure.
  Mistyping mistyping{.slips = slips.size(), .is_doubtful = true, .words = {}};
  for (const Slip& slip : slips) {
    const Text wrong = word_at(typed, slip.in_typed);
    const Text right = word_at(meant, slip.in_meant);
    if (is_digit_code(at(meant, slip.in_meant))) {
      mistyping.is_doubtful &= !is_beside_digit(meant, slip.in_meant);
      continue;
    }
    const auto is_in_word = [&](const Slip& other) {
      return word_at(meant, other.in_meant).data() == right.data();
    };
    const size_t size = std::max(wrong.size(), right.size());
    const auto in_word = static_cast<size_t>(std::ranges::count_if(slips, is_in_word));
    if (size < 2 || (is_of_series(wrong) && is_of_series(right)) ||
        !is_still_same_word(wrong, right, in_word))
      return std::nullopt;
    mistyping.is_doubtful &= size < shortest_sure_word && !is_code;
    mistyping.words.push_back(wrong);
  }
  return mistyping;
}

}  // namespace

size_t most_slips(size_t length) {
  constexpr size_t long_enough_for_two = 10;
  constexpr size_t long_enough_for_three = 14;
  if (length >= long_enough_for_three) return 3;
  return length >= long_enough_for_two ? 2 : 1;
}

std::optional<Mistyping> find_slips(Text typed, Text meant, size_t most) {
  SlipSearch search(typed, meant);
  for (size_t slips = 1; slips <= most; ++slips) {
    if (search.agree(0, 0, slips)) return judge(typed, meant, search.slips());
  }
  return std::nullopt;
}

std::vector<Text> words_in(Text text) {
  std::vector<Text> words;
  for (size_t place = 0; place < text.size(); ++place) {
    if (!is_alphabetic(text[place])) continue;
    words.push_back(word_at(text, place));
    place += words.back().size();
  }
  return words;
}

}  // namespace mrclean
