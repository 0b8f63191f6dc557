#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/profile/spelling.h"

namespace mrclean {

// A short text with a 9 for each digit, as a key that is quick to compare. Texts of one form have
// the same shape, and the same unit unless their letters were folded to `a` and `A`.
//
//   | the text | zeros | its size, and a flag for a leading zero |      32 bytes in all
class TextForm {
 public:
  // Gives nothing for padded text that is too long, or whose unit may depend on its digits.
  static std::optional<TextForm> of(std::string_view text, bool wants_unit) {
    if (text.size() >= sizeof(TextForm)) return std::nullopt;
    const uint32_t digits = byte_mask(text, [](Lanes bytes) { return bytes - '0' <= 9; });
    const bool has_unit = wants_unit && digits != 0;
    auto last_byte = static_cast<unsigned char>(text.size());
    if (has_unit) {
      // An exponent's digits decide whether the number is too large.
      const uint32_t exponents =
          byte_mask(text, [](Lanes bytes) { return (bytes | case_bit) == 'e'; });
      if ((exponents & digits << 1) != 0) return std::nullopt;
      // Digits that begin with a zero cannot be grouped.
      last_byte += leading_zero_flag * (text[std::countr_zero(digits)] == '0');
    }

    TextForm form;
    const auto size = static_cast<signed char>(text.size());
    const LaneFlags places{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const auto first_half = std::bit_cast<Lanes>(places < size);
    const auto second_half = std::bit_cast<Lanes>(places + signed_lane_count < size);
    const Lanes only_last{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF};
    form.first_ = generalised(load<Lanes>(text.data()), !has_unit) & first_half;
    form.second_ = generalised(load<Lanes>(text.data() + lane_count), !has_unit) & second_half;
    form.second_ |= only_last & last_byte;
    return form;
  }

  bool operator==(const TextForm& other) const {
    return lane_bits((first_ != other.first_) | (second_ != other.second_)) == 0;
  }

  uint32_t hash() const {
    constexpr uint64_t odd_factor = 0x9E3779B97F4A7C15;
    constexpr unsigned weak_bits = 48;
    const auto words = std::bit_cast<std::array<uint64_t, 2>>(first_ + second_ + second_);
    return static_cast<uint32_t>((words[0] + std::rotl(words[1], 29)) * odd_factor >> weak_bits);
  }

 private:
  static constexpr unsigned char case_bit = 0x20;
  static constexpr unsigned char leading_zero_flag = 0x80;
  static constexpr signed char signed_lane_count = lane_count;

  static Lanes generalised(Lanes bytes, bool folds_letters) {
    const Lanes with_nines = bytes - '0' <= 9 ? Lanes{} + '9' : bytes;
    if (!folds_letters) return with_nines;
    const LaneFlags are_letters = (bytes | case_bit) - 'a' <= 'z' - 'a';
    return are_letters ? (bytes & case_bit) | 'A' : with_nines;
  }

  Lanes first_;
  Lanes second_;
};

}  // namespace mrclean
