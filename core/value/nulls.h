#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/field.h"

namespace mrclean {

// The words that stand for "no value". An empty field always does.
class Nulls {
 public:
  // The usual words. They match only as they are written, since Na and Null are names.
  Nulls();
  // These match in any case.
  explicit Nulls(std::vector<std::string> words);
  // The tasks take the usual words in any case.
  static Nulls of_tasks() { return Nulls({"NA", "N/A", "NULL"}); }

  // A computed number is no word, even under --null 0.
  bool contains(const Field& field) const {
    const std::string_view text = field.text();
    // One load rules out nearly every field.
    return text.empty() || ((sizes_by_lead_[lead(text)] & size_bit(text)) != 0 &&
                            field.kind != FieldKind::computed && is_word(text));
  }

  bool has_number() const { return has_number_; }
  bool are_usual() const { return are_usual_; }

 private:
  static unsigned char lead(std::string_view text) { return static_cast<unsigned char>(text[0]); }
  static uint32_t size_bit(std::string_view text) { return 1U << (text.size() % 32); }
  bool is_word(std::string_view text) const;

  std::vector<std::string> words_;
  bool are_usual_ = false;
  bool has_number_ = false;
  // For each first byte, a bit for the size of each word that begins with it.
  std::array<uint32_t, 256> sizes_by_lead_{};
};

}  // namespace mrclean
