#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace mrclean::expr {

// What SQL, pandas, spreadsheets and Miller call a function that has another name here, or none.
struct ForeignFunction {
  enum class Use : uint8_t { expression, aggregate, window };

  std::string_view names;  // separated by spaces, in lower case and without underscores
  std::string_view ours;   // as it is written; empty if there is none
  Use use = Use::expression;
};

std::span<const ForeignFunction> foreign_functions();
// Ignores the name's case and underscores. Returns null if no other tool is known to have it.
const ForeignFunction* find_foreign_function(std::string_view name);

}  // namespace mrclean::expr
