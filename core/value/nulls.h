#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/field.h"

namespace mrclean {

// The words that stand for "no value", in any case. An empty field always does.
class Nulls {
 public:
  Nulls() : Nulls(std::vector<std::string>{"NA", "N/A", "NULL"}) {}
  explicit Nulls(std::vector<std::string> words);

  // A computed number is no word, even under --null 0.
  bool contains(const Field& field) const {
    const std::string_view text = field.text();
    // One load rules out nearly every field.
    return text.empty() || ((sizes_by_lead_[lead(text)] & size_bit(text)) != 0 &&
                            field.kind != FieldKind::computed && is_word(text));
  }

  bool has_number() const { return has_number_; }

 private:
  static unsigned char lead(std::string_view text) { return static_cast<unsigned char>(text[0]); }
  static uint32_t size_bit(std::string_view text) { return 1U << (text.size() % 32); }
  bool is_word(std::string_view text) const;

  std::vector<std::string> words_;
  bool has_number_ = false;
  std::array<uint32_t, 256> sizes_by_lead_{};
};

}  // namespace mrclean
