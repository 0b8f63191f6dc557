#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

// The English names of months and weekdays, which their first three letters tell apart.
namespace mrclean {

inline constexpr auto month_names =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July",
                                     "August", "September", "October", "November", "December"});
inline constexpr auto weekday_names = std::to_array<std::string_view>(
    {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"});
inline constexpr size_t abbreviation_size = 3;

enum class DateWordKind : uint8_t { none, month, weekday };

struct DateWord {
  uint32_t abbreviation = 0;  // its letters in lower case, the first in the lowest byte
  DateWordKind kind = DateWordKind::none;
  uint8_t number = 0;  // from 1
};

constexpr uint32_t abbreviation_of(std::string_view word) {
  constexpr uint32_t lower_case_bits = 0x20'2020;
  const auto byte = [&](size_t at) -> uint32_t { return static_cast<uint8_t>(word[at]); };
  return byte(0) | byte(1) << 8 | byte(2) << 16 | lower_case_bits;
}

// Indexed by an abbreviation's remainder, in which no two agree.
inline constexpr auto date_words = [] {
  std::array<DateWord, 70> words{};
  const auto add = [&](std::span<const std::string_view> names, DateWordKind kind) {
    for (size_t i = 0; i < names.size(); ++i) {
      const uint32_t abbreviation = abbreviation_of(names[i]);
      words[abbreviation % words.size()] = {abbreviation, kind, static_cast<uint8_t>(i + 1)};
    }
  };
  add(month_names, DateWordKind::month);
  add(weekday_names, DateWordKind::weekday);
  return words;
}();
static_assert(std::ranges::count(date_words, DateWordKind::none, &DateWord::kind) ==
              date_words.size() - month_names.size() - weekday_names.size());

// The word whose abbreviation begins the text, in any case. Its kind is `none` if there is none.
inline DateWord leading_date_word(std::string_view text) {
  if (text.size() < abbreviation_size) return {};
  const uint32_t start = abbreviation_of(text);
  const DateWord word = date_words[start % date_words.size()];
  return word.abbreviation == start ? word : DateWord();
}

}  // namespace mrclean
