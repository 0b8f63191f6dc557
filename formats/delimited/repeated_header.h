#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/delimited/syntax.h"

namespace mrclean {

enum class HeaderMatch : uint8_t { none, same, other_order };

// The rows of a header, as they are written.
using HeaderRows = std::vector<std::vector<std::string>>;

// Knows a header that comes again, as `cat *.csv` leaves it.
class RepeatedHeader {
 public:
  // In a table that is all text, the same words in another case may be data. Then `in_any_case`
  // is false.
  RepeatedHeader(const HeaderRows& rows, bool in_any_case);

  // One load rules out nearly every row by its first field that is not empty.
  bool may_begin_with(std::string_view field) const {
    const uint32_t size = size_bit(field);
    if ((sizes_by_first_byte_[static_cast<unsigned char>(field.front())] & size) == 0) return false;
    return (sizes_by_last_byte_[static_cast<unsigned char>(field.back())] & size) != 0 ||
           field.front() == utf8_mark.front();
  }
  HeaderMatch match(const SplitRecord& record) const;

 private:
  struct Names {
    std::vector<std::string> written;
    std::vector<std::string> folded;  // in lower case
    std::vector<std::string> sorted;  // the folded ones
    bool are_numbers;                 // which data may have in any order
  };

  static uint32_t size_bit(std::string_view text) { return 1U << (text.size() % 32); }
  void expect(std::string_view spelling);
  HeaderMatch match(std::span<const SplitRecord::Cell> cells, const Names& names) const;

  std::vector<Names> rows_;
  bool in_any_case_;
  // For each byte, a bit for the size of each name that begins, or ends, with it.
  std::array<uint32_t, 256> sizes_by_first_byte_{};
  std::array<uint32_t, 256> sizes_by_last_byte_{};
};

}  // namespace mrclean
