#pragma once

#include <cstddef>
#include <string_view>

#include "core/base/caret.h"

namespace mrclean::expr {

// A usage error at an offset into the text that is being compiled.
class Mistake : public Error {
 public:
  template <typename... Arguments>
  Mistake(size_t at, MessageFormat<Arguments...> format, const Arguments&... arguments)
      : Error(usage_error(format, arguments...)), at_(at) {}

  // Returns the error for the user: the message, then the text with a caret under the place.
  Error shown_in(std::string_view text) const { return error_with_caret(what(), text, at_); }

 private:
  size_t at_;
};

// Calls `action`, and gives any error of it a place.
template <typename Action>
auto at_offset(size_t at, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Mistake(at, "{}", error.lines());
  }
}

}  // namespace mrclean::expr
