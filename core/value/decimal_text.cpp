#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdlib>
#include <iterator>
#include <span>

#include "core/base/text.h"
#include "core/value/decimal.h"

namespace mrclean {
namespace {

// Removes a sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

bool take_exponent(std::string_view& text, int64_t& exponent) {
  if (!text.starts_with('e') && !text.starts_with('E')) return true;
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  const std::string_view digits = take_digits(text);
  constexpr int64_t beyond_any_text = int64_t{1} << 40;
  for (const char c : digits) exponent = std::min(exponent * 10 + (c - '0'), beyond_any_text);
  if (negative) exponent = -exponent;
  return !digits.empty();
}

std::string_view without_trailing_zeros(std::string_view digits) {
  return digits.substr(0, digits.find_last_not_of('0') + 1);
}

// The significant digits of a number that is not zero. It is 0.digits times 10^exponent.
class Digits {
 public:
  explicit Digits(const Decimal& number) {
    const auto magnitude = static_cast<Uint128>(abs(number).mantissa);
    const char* end =
        fits_word(number)
            ? fmt::format_to(buffer_.data(), FMT_COMPILE("{}"), static_cast<uint64_t>(magnitude))
            : fmt::format_to(buffer_.data(), FMT_COMPILE("{}"), magnitude);
    size_ = without_trailing_zeros({buffer_.data(), end}).size();
    exponent_ = static_cast<int>(end - buffer_.data()) - number.scale;
  }

  std::string_view text() const { return {buffer_.data(), size_}; }
  int exponent() const { return exponent_; }

 private:
  std::array<char, 40> buffer_;
  size_t size_;
  int exponent_;
};

// A positive number's key is its exponent, then each pair of digits doubled, plus one if more
// follow. A negative number's key is the complement of its magnitude's.
constexpr char key_of_zero = '\x80';
constexpr int key_exponent_bias = 0xC0;
constexpr int longest_short_exponent = 60;
constexpr int long_exponent_bias = 0x8000;

char* write_key_exponent(char* out, int exponent) {
  constexpr int escape = longest_short_exponent + 1;
  *out++ = static_cast<char>(key_exponent_bias + std::clamp(exponent, -escape, escape));
  if (std::abs(exponent) < escape) return out;
  return store(out, __builtin_bswap16(static_cast<uint16_t>(exponent + long_exponent_bias)));
}

// The four pairs of digits of a value under 10^8, in a byte each.
uint64_t pair_bytes_of(uint64_t value) {
  const uint64_t pairs = pairs_of(static_cast<uint32_t>(value));
  const uint64_t halves = (pairs | pairs >> 8) & 0x0000FFFF0000FFFF;
  return (halves | halves >> 16) & 0xFFFFFFFF;
}

}  // namespace

NumberStatus parse_decimal(std::string_view text, char point, Decimal& out) {
  text = trim(text);
  const bool negative = take_sign(text);
  std::string_view whole = take_digits(text);
  if (text.starts_with(point)) text.remove_prefix(1);
  std::string_view fraction = take_digits(text);
  int64_t exponent = 0;
  if ((whole.empty() && fraction.empty()) || !take_exponent(text, exponent) || !text.empty()) {
    return NumberStatus::malformed;
  }

  fraction = without_trailing_zeros(fraction);
  exponent += std::ssize(whole);
  if (fraction.empty()) whole = without_trailing_zeros(whole);
  Int128 mantissa = 0;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char c : digits) {
      if (mantissa >= powers_of_ten<Int128, Decimal::most_digits>.back()) {
        return NumberStatus::too_large;
      }
      mantissa = mantissa * 10 + (c - '0');
    }
  }
  const int64_t scale = std::ssize(whole) + std::ssize(fraction) - exponent;
  return fit(negative ? -mantissa : mantissa, scale, out) ? NumberStatus::ok
                                                          : NumberStatus::too_large;
}

char* general::write_decimal(char* out, const Decimal& number) {
  if (number.mantissa == 0) return store(out, '0');
  if (number.mantissa < 0) *out++ = '-';
  const Digits digits(number);
  const auto whole_size = static_cast<size_t>(std::max(digits.exponent(), 0));
  const std::string_view whole = digits.text().substr(0, whole_size);
  const std::string_view fraction = digits.text().substr(whole.size());
  out = std::ranges::copy(whole, out).out;
  out = std::fill_n(out, std::max<size_t>(whole_size, 1) - whole.size(), '0');
  if (fraction.empty()) return out;
  *out++ = '.';
  out = std::fill_n(out, std::max(-digits.exponent(), 0), '0');
  return std::ranges::copy(fraction, out).out;
}

char* general::write_decimal_key(char* out, const Decimal& number) {
  if (number.mantissa == 0) return store(out, key_of_zero);
  const Digits digits(number);
  const std::string_view text = digits.text();
  char* end = write_key_exponent(out, digits.exponent());
  for (size_t at = 0; at < text.size(); at += 2) {
    const int pair = (text[at] - '0') * 10 + (at + 1 < text.size() ? text[at + 1] - '0' : 0);
    *end++ = static_cast<char>(pair * 2 + (at + 2 < text.size()));
  }
  if (number.mantissa > 0) return end;
  for (char& byte : std::span(out, end)) byte = static_cast<char>(~byte);
  return end;
}

char* write_decimal_key(char* out, const Decimal& number) {
  constexpr uint64_t unit = 100'000'000;
  const auto word = static_cast<uint64_t>(number.mantissa);
  const uint64_t complement = -(word >> 63);
  const uint64_t magnitude = (word ^ complement) - complement;
  constexpr int most_scale = longest_short_exponent - 20;  // with room for a word's digits
  const bool has_few_digits = fits_word(number) && magnitude > 0 && magnitude < unit * unit;
  if (!has_few_digits || std::abs(number.scale) > most_scale)
    return general::write_decimal_key(out, number);

  // The digits are moved to the front of sixteen, so that all their pairs can be made at once.
  size_t count = std::bit_width(magnitude) * 1233 >> 12;  // log10(2) is about 1233 / 4096
  count += magnitude >= static_cast<uint64_t>(power_of_ten(count));
  const uint64_t aligned = magnitude * static_cast<uint64_t>(power_of_ten(16 - count));
  const uint64_t pairs = pair_bytes_of(aligned / unit) | pair_bytes_of(aligned % unit) << 32;
  const size_t last = significant_bytes(pairs) - 1;
  const uint64_t in_last_pair = uint64_t{1} << 8 * last;
  const uint64_t more_follow = in_each_byte(1) ^ in_last_pair;
  const int exponent = static_cast<int>(count) - number.scale;
  *out = static_cast<char>(static_cast<uint64_t>(key_exponent_bias + exponent) ^ complement);
  store(out + 1, (pairs * 2 | more_follow) ^ complement);
  return out + 2 + last;
}

Decimal read_decimal_key(std::string_view key) {
  assert(!key.empty());
  if (key.front() == key_of_zero) return {};
  const bool is_negative = static_cast<uint8_t>(key.front()) < static_cast<uint8_t>(key_of_zero);
  const auto take_byte = [&] {
    const auto byte = static_cast<uint8_t>(is_negative ? ~key.front() : key.front());
    key.remove_prefix(1);
    return byte;
  };
  int exponent = take_byte() - key_exponent_bias;
  if (std::abs(exponent) > longest_short_exponent) {
    const int high_byte = take_byte();
    exponent = (high_byte << 8 | take_byte()) - long_exponent_bias;
  }
  Decimal number(0, -exponent);
  while (!key.empty()) {
    number.mantissa = number.mantissa * 100 + take_byte() / 2;
    number.scale += 2;
  }
  return normalized(is_negative ? -number : number);
}

}  // namespace mrclean
