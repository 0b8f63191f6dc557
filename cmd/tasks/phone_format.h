#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "formats/delimited/sample.h"

namespace mrclean::phone {

// Where place and carrier run together, they are the `province`, and the next two are absent.
// `follower` is the field after them.
enum : Slot { segment, province, city, carrier, follower, input_slots };

inline constexpr size_t least_segment_digits = 7;

// These tests take padded text.
inline bool is_segment(std::string_view text) {
  return text.size() >= least_segment_digits && is_digits(text);
}

inline bool is_number(std::string_view text) {
  Decimal number;
  return !text.empty() && is_digit(text[0]) &&
         parse_decimal(text, '.', number) != NumberStatus::malformed;
}

// Whether a field after the names is one more, which leaves it unclear which is which.
inline bool is_further_name(std::string_view text) {
  if (text.empty() || is_digit(text[0])) return false;
  static const Nulls nulls = Nulls::of_tasks();
  return !nulls.contains(Field(text));
}

class PhoneFormat final : public Format {
 public:
  explicit PhoneFormat(SyntaxOptions syntax) : syntax_(std::move(syntax)) {}
  std::unique_ptr<Decoder> open(const Head& head) const override;

 private:
  SyntaxOptions syntax_;
};

}  // namespace mrclean::phone
