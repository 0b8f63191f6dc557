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

// A letter of an alphabet. One Chinese character is a word, so another is no slip.
bool is_alphabetic(char32_t code) {
  constexpr char32_t first_accented = 0xC0;
  constexpr char32_t first_punctuation = 0x2000;
  return (code >= 'a' && code <= 'z') || (code >= first_accented && code < first_punctuation);
}

// Past either end of the text stands a NUL.
char32_t at(Text text, size_t place) { return place < text.size() ? text[place] : 0; }

bool is_beside_digit(Text text, size_t place) {
  return is_digit_code(at(text, place - 1)) || is_digit_code(at(text, place + 1));
}

// 12a is the house next to 12.
bool may_come_or_go(Text text, size_t place) {
  return (is_alphabetic(at(text, place)) || at(text, place) == ' ') &&
         !is_beside_digit(text, place);
}

bool may_stand_for(char32_t typed, Text meant, size_t place) {
  const char32_t right = at(meant, place);
  if (typed == 0 || right == 0) return false;
  // The letters up to f are digits in some ids, and follow the numbers of houses.
  if (is_digit_code(right)) return is_alphabetic(typed) && typed > 'f';
  if (is_digit_code(typed))
    return is_alphabetic(at(meant, place - 1)) && is_alphabetic(right) &&
           is_alphabetic(at(meant, place + 1));
  if (is_alphabetic(typed)) return is_alphabetic(right) || right < 0x80;
  return is_alphabetic(right) && typed < 0x80;
}

struct Slip {
  size_t in_typed;
  size_t in_meant;
};

class Search {
 public:
  Search(Text typed, Text meant) : typed_(typed), meant_(meant) {}

  // Whether the texts agree from these places on, but for `left` slips at most.
  bool agree(size_t t, size_t m, size_t left) {
    while (t < typed_.size() && m < meant_.size() && typed_[t] == meant_[m]) {
      ++t;
      ++m;
    }
    if (t == typed_.size() && m == meant_.size()) return true;
    if (left == 0) return false;

    slips_.push_back({t, m});
    const bool is_swap = is_alphabetic(at(typed_, t)) && is_alphabetic(at(meant_, m)) &&
                         at(typed_, t) == at(meant_, m + 1) && at(typed_, t + 1) == at(meant_, m);
    const bool agrees =
        (is_swap && agree(t + 2, m + 2, left - 1)) ||
        (may_stand_for(at(typed_, t), meant_, m) && agree(t + 1, m + 1, left - 1)) ||
        (may_come_or_go(typed_, t) && agree(t + 1, m, left - 1)) ||
        (may_come_or_go(meant_, m) && agree(t, m + 1, left - 1));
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

// Words of a series, whose neighbours differ by a letter.
bool is_of_series(Text word) {
  constexpr auto words = std::to_array<Text>(
      {U"jan", U"jun", U"jul", U"mar", U"may", U"man", U"men", U"woman", U"women", U"mr",
       U"ms",  U"mrs", U"jr",  U"sr",  U"ne",  U"nw",  U"se",  U"sw",    U"am",    U"pm"});
  return word.find_first_not_of(U"ivx") == Text::npos || std::ranges::count(words, word) > 0;
}

// Whether so many slips leave the word itself. A new beginning makes import of export, and south
// of north.
bool survives(Text typed, Text meant, size_t slips) {
  constexpr size_t letters_for_each_slip = 3;
  if (slips == 1) return true;
  return slips * letters_for_each_slip <= meant.size() && at(typed, 0) == at(meant, 0);
}

std::optional<Mistyping> judge(Text typed, Text meant, const std::vector<Slip>& slips) {
  constexpr size_t shortest_sure_word = 3;
  const bool is_code = meant.find(' ') == Text::npos && std::ranges::any_of(meant, is_digit_code);
  Mistyping mistyping{slips.size(), true, {}};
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
        !survives(wrong, right, in_word))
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
  return 1 + (length >= long_enough_for_two) + (length >= long_enough_for_three);
}

std::optional<Mistyping> find_slips(Text typed, Text meant, size_t most) {
  Search search(typed, meant);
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
