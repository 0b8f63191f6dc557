#pragma once

#include <string_view>

#include "core/expr/lexer.h"
#include "core/expr/operations.h"

namespace mrclean::expr {

struct Function {
  std::string_view name;
  std::string_view parameters;  // for messages
  size_t least_operands;
  size_t most_operands;
  Operation make;
};

// Throws a Mistake, with the nearest name, if there is none.
const Function& find_function(const Token& name);

}  // namespace mrclean::expr
