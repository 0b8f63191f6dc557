// The text's bytes are classed at once, into a bit for each. The places of the mark and of the
// separators are then checked on those bits, so that the digits can be added up without a test.

#include "core/value/long_numeral.h"

#include <bit>

#include "core/base/vector/lanes.h"
#include "core/value/decimal_digits.h"
#include "core/value/number_text.h"

namespace mrclean {
namespace {

constexpr size_t most_digits_in_word = 18;
constexpr size_t group_size = 3;
constexpr size_t group_stride = group_size + 1;

uint64_t value_of_few(const char* digits, size_t count) {
  return value_of_digits(leading_digits(load<uint64_t>(digits), count));
}

uint64_t value_of_run(std::string_view digits) {
  constexpr size_t step = sizeof(uint64_t);
  uint64_t value = 0;
  for (; digits.size() > step; digits.remove_prefix(step))
    value = value * power_of_ten(step) + value_of_few(digits.data(), step);
  return value * power_of_ten(digits.size()) + value_of_few(digits.data(), digits.size());
}

uint64_t value_of_groups(std::string_view whole) {
  const size_t lead = whole.size() % group_stride;
  uint64_t value = value_of_few(whole.data(), lead);
  for (size_t at = lead + 1; at < whole.size(); at += group_stride)
    value = value * power_of_ten(group_size) + value_of_few(whole.data() + at, group_size);
  return value;
}

// Whether one to three digits, of which the first is not 0, lead groups of three.
bool is_grouped(std::string_view whole, uint32_t separators) {
  constexpr uint32_t every_fourth_bit = 0x1111'1111;
  const size_t lead = whole.size() % group_stride;
  const uint32_t expected = every_fourth_bit << lead & ((1U << whole.size()) - 1);
  return lead > 0 && separators == expected && whole.front() != '0';
}

}  // namespace

std::optional<Fit> read_long_numeral(std::string_view text, char mark, Decimal& out) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative);
  if (text.empty() || text.size() >= usual_field_reach) return std::nullopt;
  const uint32_t past_end = 1U << text.size();
  const auto bits_of = [&](auto matches) {
    return matching_bytes(text.data(), matches) & (past_end - 1);
  };
  const auto bits_of_byte = [&](unsigned char byte) {
    return bits_of([=](Lanes bytes) { return bytes == byte; });
  };
  const uint32_t non_digits = bits_of([](Lanes bytes) { return bytes - '0' > 9; });
  const uint32_t marks = bits_of_byte(mark);
  const uint32_t separators = bits_of_byte(other_mark(mark));
  const uint32_t first_and_last = 1 | past_end >> 1;
  if (non_digits != (marks | separators) || (non_digits & first_and_last) != 0 ||
      (marks & (marks - 1)) != 0)
    return std::nullopt;

  const std::string_view whole(text.data(), std::countr_zero(marks | past_end));
  const std::string_view fraction = text.substr(whole.size() + (marks != 0));
  if (whole.size() > most_digits_in_word || fraction.size() > most_digits_in_word ||
      (separators != 0 && !is_grouped(whole, separators)))
    return std::nullopt;
  const uint64_t units = separators == 0 ? value_of_run(whole) : value_of_groups(whole);
  const auto unit = static_cast<uint64_t>(power_of_ten(fraction.size()));
  const auto magnitude = static_cast<Int128>(Uint128{units} * unit + value_of_run(fraction));
  out = {is_negative ? -magnitude : magnitude, static_cast<int32_t>(fraction.size())};

  // The other mark fits only if there is just one of the two, which could part thousands.
  if (non_digits == 0) return Fit::plain;
  const bool is_one = (non_digits & (non_digits - 1)) == 0;
  return is_one && is_grouped(text, non_digits) ? Fit::both : Fit::only_this;
}

}  // namespace mrclean
