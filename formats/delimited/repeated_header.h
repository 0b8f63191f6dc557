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

// Knows a header that comes again, as `cat *.csv` leaves it.
class RepeatedHeader {
 public:
  explicit RepeatedHeader(std::span<const std::string> names);

  // One load rules out nearly every row by its first field, which is padded.
  bool may_begin_with(std::string_view field) const {
    return (sizes_by_lead_[static_cast<unsigned char>(*field.data())] >> field.size() % 32 & 1) !=
           0;
  }
  HeaderMatch match(const SplitRecord& record) const;

 private:
  std::vector<std::string> names_;
  std::array<uint32_t, 256> sizes_by_lead_{};
};

}  // namespace mrclean
