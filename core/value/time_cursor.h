#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "core/base/text.h"
#include "core/value/decimal_digits.h"

namespace mrclean {

// Takes the parts of a time from the front of a text. What does not match is left in place.
class TimeCursor {
 public:
  explicit TimeCursor(std::string_view text) : rest_(trim(text)) {}

  bool at_end() const { return rest_.empty(); }
  void skip_spaces() { rest_ = trim(rest_); }

  // Letters match in either case.
  bool take(std::string_view word) {
    if (!std::ranges::equal(rest_.substr(0, word.size()), word, {}, to_lower, to_lower)) {
      return false;
    }
    rest_.remove_prefix(word.size());
    return true;
  }

  bool take_letters() {
    const size_t count = count_leading(is_letter, rest_.size());
    rest_.remove_prefix(count);
    return count > 0;
  }

  // `out` must have room for `most_digits`.
  template <typename Integer>
  bool take_number(size_t least_digits, size_t most_digits, Integer& out) {
    const size_t count = count_leading(is_digit, most_digits);
    if (count < least_digits) return false;
    out = 0;
    for (size_t i = 0; i < count; ++i) out = static_cast<Integer>(out * 10 + (rest_[i] - '0'));
    rest_.remove_prefix(count);
    return true;
  }

  // The digits after a second's point. Those past the ninth are cut.
  bool take_fraction(uint32_t& nanosecond) {
    const size_t count = count_leading(is_digit, rest_.size());
    const size_t kept = std::min<size_t>(count, 9);
    if (!take_number(1, kept, nanosecond)) return false;
    nanosecond *= static_cast<uint32_t>(power_of_ten(9 - kept));
    rest_.remove_prefix(count - kept);
    return true;
  }

  // AM or PM, as the hour at which it begins.
  bool take_half_day(uint8_t& start) {
    const bool afternoon = take("PM");
    start = afternoon ? 12 : 0;
    return afternoon || take("AM");
  }

 private:
  template <typename Matches>
  size_t count_leading(Matches matches, size_t most) const {
    size_t count = 0;
    while (count < std::min(most, rest_.size()) && matches(rest_[count])) ++count;
    return count;
  }

  std::string_view rest_;
};

// Moves an hour of the 12-hour clock into the half day that begins at `start`.
inline bool place_in_half_day(uint8_t& hour, uint8_t start) {
  if (hour > 12 || (hour == 0 && start != 0)) return false;
  hour = static_cast<uint8_t>(hour % 12 + start);
  return true;
}

}  // namespace mrclean
