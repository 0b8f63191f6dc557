#pragma once

#include <string>
#include <vector>

#include "core/profile/profile.h"

namespace mrclean {

// Something that is wrong with the input, or may be.
struct Finding {
  std::string kind;
  const ColumnProfile* column;  // null if it is about whole rows
  Occurrence where;             // its count is 0 if no one line is to blame
  std::string what;             // such as "3 values are not numbers"
  std::string advice;           // perhaps empty
};

// Those about whole rows, and then each column's. They point into the profile.
std::vector<Finding> find_faults(const Profile& profile, const Tally& total, char decimal_point);

}  // namespace mrclean
