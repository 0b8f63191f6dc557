#pragma once

#include <span>
#include <string>

#include "cmd/profile/column_names.h"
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

// `given` are the lines for the options that the profile was made with.
std::string as_recipe(const Report& report, std::span<const std::string> given,
                      bool follows_recipe);

// On one line: the column, what was found, and its first case.
std::string description_of(const Finding& finding, std::span<const Input> inputs);

}  // namespace mrclean
