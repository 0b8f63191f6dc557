#include "core/expr/functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

namespace mrclean::expr {
namespace {

auto all_functions() {
  static const std::array tables{
      std::span(number_functions), std::span(comparisons),       std::span(logic_functions),
      std::span(text_functions),   std::span(tidying_functions), std::span(pattern_functions),
      std::span(time_functions),   std::span(mending_functions), std::span(encoding_functions)};
  return tables | std::views::join;
}

}  // namespace

std::vector<const Function*> named_functions() {
  std::vector<const Function*> named;
  for (const Function& function : all_functions()) {
    if (!function.parameters.empty()) named.push_back(&function);
  }
  std::ranges::sort(named, {}, &Function::name);
  return named;
}

const Function& find_function(const Token& name) {
  std::vector<std::string> names;
  for (const Function* function : named_functions()) {
    if (name.is(function->name)) return *function;
    names.emplace_back(function->name);
  }
  throw unknown_function(name, names);
}

const Function& find_operator(std::string_view name) {
  auto all = all_functions();
  return *std::ranges::find(all, name, &Function::name);
}

Mistake unknown_function(const Token& name, std::span<const std::string> known) {
  const std::string nearest = nearest_name(name.value, known);
  return {name.at, "unknown function {}{} The functions here are {}", in_quotes(name.value),
          nearest.empty() ? "." : fmt::format("; did you mean '{}'?", nearest), join(known, ", ")};
}

}  // namespace mrclean::expr
