#include "core/value/nulls.h"

#include <algorithm>

#include "core/base/text.h"

namespace mrclean {

Nulls::Nulls() : Nulls({"NA", "N/A", "n/a", "NULL", "null"}) { are_usual_ = true; }

Nulls::Nulls(std::vector<std::string> words) : words_(std::move(words)) {
  constexpr unsigned case_bit = 'a' ^ 'A';
  std::erase(words_, "");
  for (const std::string& word : words_) {
    has_number_ |= std::ranges::any_of(word, is_digit);
    sizes_by_lead_[lead(word)] |= size_bit(word);
    if (is_letter(word[0])) sizes_by_lead_[lead(word) ^ case_bit] |= size_bit(word);
  }
}

bool Nulls::is_word(std::string_view text) const {
  if (are_usual_) return std::ranges::find(words_, text) != words_.end();
  return std::ranges::any_of(words_, [&](const std::string& word) {
    return std::ranges::equal(word, text, {}, to_lower, to_lower);
  });
}

}  // namespace mrclean
