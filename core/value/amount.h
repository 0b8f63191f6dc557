#pragma once

#include <cstdint>
#include <string_view>

namespace mrclean {

// The one number in a text such as $1,299.00, (45) or 1.2万/月.
struct Amount {
  std::string_view number;  // all of the text, if that has no number or several
  int64_t factor = 1;       // of its sign, and of k, M and the like
  std::string_view before{};
  std::string_view after{};  // any multiplier included
};

Amount find_amount(std::string_view whole);

}  // namespace mrclean
