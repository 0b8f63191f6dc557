#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "cmd/profile/findings.h"

namespace mrclean {

// A kind of finding, in words for a reader who has not seen the manual.
struct KindOfFinding {
  std::string_view name;
  std::string_view title;
  std::string_view meaning;
};

// All the reasons for which a row is rejected are one kind.
const KindOfFinding& kind_of(const Finding& finding);

// Gives the findings, with those that lose or miscount rows first and what is only untidy last.
std::vector<const Finding*> by_gravity(std::span<const Finding> findings);

}  // namespace mrclean
