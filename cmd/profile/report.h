#pragma once

#include <span>
#include <string>

#include "cmd/profile/findings.h"
#include "cmd/profile/page.h"
#include "core/input/inputs.h"

namespace mrclean {

struct Report {
  const Profile& profile;
  std::span<const Finding> findings;
  std::span<const Input> inputs;
};

std::string as_tables(const Report& report, Screen screen);
std::string as_json(const Report& report);

}  // namespace mrclean
