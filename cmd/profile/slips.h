#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace mrclean {

// How one text could have been mistyped for another.
struct Mistyping {
  size_t slips = 0;
  // Whether it touches only short words or digits, which are often meant to differ so little.
  bool is_doubtful = false;
  std::vector<std::u32string_view> words;  // views of the mistyped text's words that hold a slip
};

// Gives the most slips that a text of this length may have, and still be the same text.
size_t most_slips(size_t length);

// A slip adds, loses or changes a letter, or swaps two. Both texts are in lower case. Another
// digit makes another number, and is no slip.
std::optional<Mistyping> find_slips(std::u32string_view typed, std::u32string_view meant,
                                    size_t most);

// Gives a view of each run of letters.
std::vector<std::u32string_view> words_in(std::u32string_view text);

}  // namespace mrclean
