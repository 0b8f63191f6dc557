#include "core/expr/mistake.h"

#include <fmt/format.h>

#include <string>

#include "core/base/caret.h"
#include "core/base/text.h"

namespace mrclean::expr {

Error Mistake::shown_in(std::string_view text) const { return error_with_caret(what(), text, at_); }

Mistake unknown_function(size_t at, std::string_view name, std::span<const std::string> known) {
  const std::string nearest = nearest_name(name, known);
  return {at, "unknown function {}{} The functions here are {}", in_quotes(name),
          nearest.empty() ? "." : fmt::format("; did you mean '{}'?", nearest), join(known, ", ")};
}

}  // namespace mrclean::expr
