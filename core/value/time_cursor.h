#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/value/time.h"

namespace mrclean {

// Takes the parts of a time from the front of a text. What does not match is left in place.
class TimeCursor {
 public:
  explicit TimeCursor(std::string_view text) : rest_(trim(text)) {}

  bool at_end() const { return rest_.empty(); }
  bool at_letter() const { return !rest_.empty() && is_letter(rest_.front()); }
  // Returns whether there were any.
  bool skip_spaces() {
    const size_t count = count_leading(is_space, rest_.size());
    rest_.remove_prefix(count);
    return count > 0;
  }

  // Letters match in either case.
  bool take(std::string_view word) {
    if (rest_.size() < word.size()) return false;
    for (size_t i = 0; i < word.size(); ++i) {
      if (rest_[i] != word[i] && to_lower(rest_[i]) != to_lower(word[i])) return false;
    }
    rest_.remove_prefix(word.size());
    return true;
  }

  std::string_view take_letters() {
    const std::string_view letters = rest_.substr(0, count_leading(is_letter, rest_.size()));
    rest_.remove_prefix(letters.size());
    return letters;
  }

  // Takes a name in full or by three letters. `number` counts from 1.
  bool take_name(DateWordKind kind, uint8_t& number) {
    const DateWord word = leading_date_word(rest_);
    if (word.kind != kind) return false;
    rest_.remove_prefix(abbreviation_size);
    number = word.number;
    if (!at_letter()) return true;
    const std::string_view name =
        kind == DateWordKind::month ? month_names[number - 1] : weekday_names[number - 1];
    take(name.substr(abbreviation_size));
    return true;
  }

  // Z, UTC or GMT; +08, +0800 or +08:00; or one of each, as in GMT+0800.
  bool take_offset(CivilTime& time) {
    const bool is_named =
        !rest_.empty() && !is_sign(rest_.front()) && (take("Z") || take("UTC") || take("GMT"));
    const bool has_sign = !rest_.empty() && is_sign(rest_.front());
    std::array<int32_t, 3> parts{};  // hours, minutes and seconds
    const bool is_west = has_sign && rest_.front() == '-';
    if (has_sign) {
      rest_.remove_prefix(1);
      if (!take_number(2, 2, parts[0])) return false;
      for (int32_t& part : std::span(parts).subspan(1)) {
        const bool has_colon = take(":");
        if (!take_number(2, 2, part) && has_colon) return false;
      }
    }
    const int32_t seconds = parts[0] * 3600 + parts[1] * 60 + parts[2];
    if (!(is_named || has_sign) || parts[0] > 23 || parts[1] > 59 || parts[2] > 59) return false;
    time.zone = Zone::offset;
    time.offset = is_west ? -seconds : seconds;
    return true;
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
