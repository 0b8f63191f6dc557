#include "core/base/time.h"

#include <bit>
#include <utility>

#include "core/base/lanes.h"
#include "core/base/time_cursor.h"

namespace mrclean {
namespace {

DateOrder order_of(const CivilTime& month_first) {
  if (month_first.month == month_first.day) return DateOrder::plain;
  CivilTime day_first = month_first;
  std::swap(day_first.month, day_first.day);
  if (!day_first.date().ok()) {
    return month_first.date().ok() ? DateOrder::month_first_only : DateOrder::plain;
  }
  return month_first.date().ok() ? DateOrder::either : DateOrder::day_first_only;
}

bool take_date(TimeCursor& text, CivilTime& out, DateOrder& order) {
  const auto take_month_and_day = [&](std::string_view between) {
    return text.take_number(1, 2, out.month) && text.take(between) &&
           text.take_number(1, 2, out.day);
  };
  if (text.take_number(4, 4, out.year)) {
    for (const std::string_view separator : {"-", "/", "."}) {
      if (text.take(separator)) return take_month_and_day(separator);
    }
    return text.take("年") && take_month_and_day("月") && text.take("日");
  }
  if (!take_month_and_day("/") || !text.take("/") || !text.take_number(4, 4, out.year)) {
    return false;
  }
  order = order_of(out);
  return true;
}

bool take_time_of_day(TimeCursor& text, CivilTime& out) {
  if (!text.take_number(1, 2, out.hour) || !text.take(":") || !text.take_number(1, 2, out.minute)) {
    return false;
  }
  if (text.take(":")) {
    if (!text.take_number(1, 2, out.second)) return false;
    if (text.take(".") && !text.take_fraction(out.nanosecond)) return false;
  }
  text.skip_spaces();
  uint8_t half_day = 0;
  return !text.take_half_day(half_day) || place_in_half_day(out.hour, half_day);
}

// Walks the runs of digits in a short text with no branch on their widths, which are random.
// Mismatches are gathered, and looked at once in the end.
class DigitRuns {
 public:
  static constexpr size_t longest_text = 19;

  // The text must begin with a digit.
  explicit DigitRuns(std::string_view padded) : text_(padded.data()) {
    const auto others = [&](size_t at) { return lane_bits(load<Lanes>(text_ + at) - '0' > 9); };
    ends_ = others(0) | others(lane_count) << lane_count | ~uint64_t{0} << padded.size();
  }

  size_t next_width() const { return next_end() - start_; }
  // Where the last run ended.
  size_t end() const { return start_ - 1; }
  char separator() const { return text_[end()]; }

  void expect(bool condition) { mismatches_ |= !condition; }
  void expect_separator(char wanted) { mismatches_ |= static_cast<uint8_t>(separator() ^ wanted); }
  bool matched() const { return mismatches_ == 0; }

  uint8_t take_one_or_two() {
    const size_t has_tens = next_width() - 1;
    mismatches_ |= has_tens >> 1;
    const size_t tens = text_[start_] & 0xF & -has_tens;
    advance();
    return static_cast<uint8_t>(tens * 10 + (text_[end() - 1] & 0xF));
  }

  uint16_t take_four() {
    mismatches_ |= next_width() ^ 4;
    const uint32_t digits = load<uint32_t>(text_ + start_) & 0x0F0F0F0F;
    const uint32_t pairs = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF;
    advance();
    return static_cast<uint16_t>(pairs * (100 << 16 | 1) >> 16);
  }

 private:
  size_t next_end() const { return static_cast<size_t>(__builtin_ctzll(ends_)); }
  void advance() {
    start_ = next_end() + 1;
    ends_ &= ends_ - 1;
  }

  const char* text_;
  uint64_t ends_;
  size_t start_ = 0;
  size_t mismatches_ = 0;
};

// Numbers only, with no fraction and not 29 February. False means only that it is not that kind.
bool parse_common_time(std::string_view padded, CivilTime& out, DateOrder& order) {
  static constexpr std::array<uint8_t, 256> month_sizes = {0,  31, 28, 31, 30, 31, 30,
                                                           31, 31, 30, 31, 30, 31};
  if (padded.size() - 1 >= DigitRuns::longest_text || !is_digit(padded[0])) return false;
  DigitRuns runs(padded);
  CivilTime time;
  if (runs.next_width() == 4) {
    time.year = runs.take_four();
    const char separator = runs.separator();
    runs.expect(separator >= '-' && separator <= '/');  // '.' lies between
    time.month = runs.take_one_or_two();
    runs.expect_separator(separator);
    time.day = runs.take_one_or_two();
    order = DateOrder::plain;
  } else {
    time.month = runs.take_one_or_two();
    runs.expect_separator('/');
    time.day = runs.take_one_or_two();
    runs.expect_separator('/');
    time.year = runs.take_four();
    static constexpr std::array orders = {DateOrder::either, DateOrder::month_first_only,
                                          DateOrder::plain, DateOrder::plain};
    order = orders[(time.day > 12) + 2U * (time.day == time.month)];
  }
  runs.expect(runs.separator() == ' ' || runs.separator() == 'T');
  time.hour = runs.take_one_or_two();
  runs.expect_separator(':');
  time.minute = runs.take_one_or_two();
  if (runs.end() != padded.size()) {
    runs.expect_separator(':');
    time.second = runs.take_one_or_two();
  }
  out = time;
  return runs.matched() && runs.end() == padded.size() && time.day - 1U < month_sizes[time.month] &&
         time.hour < 24 && time.minute < 60 && time.second < 60;
}

}  // namespace

bool general::parse_time(std::string_view text, CivilTime& out, DateOrder& order,
                         TimeOfDay time_of_day) {
  out = {};
  order = DateOrder::plain;
  TimeCursor rest(text);
  if (!take_date(rest, out, order)) return false;
  if (rest.at_end()) return time_of_day == TimeOfDay::optional && out.is_valid();
  return (rest.take(" ") || rest.take("T")) && take_time_of_day(rest, out) && rest.at_end() &&
         out.is_valid();
}

bool parse_time(std::string_view padded, CivilTime& out, DateOrder& order, TimeOfDay time_of_day) {
  return parse_common_time(padded, out, order) ||
         general::parse_time(padded, out, order, time_of_day);
}

}  // namespace mrclean
