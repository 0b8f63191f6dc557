#pragma once

#include <span>
#include <string_view>

namespace mrclean {

// What SQL, pandas, dplyr and Miller call a step that has another name here.
struct ForeignOption {
  std::string_view names;    // separated by spaces, in lower case and without dashes
  std::string_view ours;     // the option that does it
  std::string_view example;  // of that option in use
};

std::span<const ForeignOption> foreign_options();
// Ignores the name's case, dashes and underscores. Returns null if no other tool has that name.
const ForeignOption* find_foreign_option(std::string_view name);

}  // namespace mrclean
