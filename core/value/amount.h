#pragma once

#include <cstdint>
#include <string_view>

namespace mrclean {

// The one number in a text such as $1,299.00, (45) or 1.2万/月.
struct Amount {
  std::string_view number;  // all of the text, if that has no number or several
  int64_t factor = 1;       // what its sign, and k, M and the like, multiply it by
  std::string_view before{};
  std::string_view after{};  // any multiplier included
};

// The text is padded.
Amount find_amount(std::string_view whole);

}  // namespace mrclean
