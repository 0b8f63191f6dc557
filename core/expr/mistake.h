#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/error.h"

namespace mrclean::expr {

// A usage error at an offset into the text that is being compiled.
class Mistake : public Error {
 public:
  template <typename... Args>
  Mistake(size_t at, fmt::format_string<Args...> format, Args&&... args)
      : Error(usage_error(format, std::forward<Args>(args)...)), at_(at) {}

  // The error for the user: the message, then the text with a caret under the place.
  Error shown_in(std::string_view text) const;

 private:
  size_t at_;
};

Mistake unknown_function(size_t at, std::string_view name, std::span<const std::string> known);

// Calls `action`, and gives any error of it a place.
template <typename Action>
auto at_offset(size_t at, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Mistake(at, "{}", error.what());
  }
}

}  // namespace mrclean::expr
