#include "core/expr/functions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <ranges>

#include "core/base/words.h"
#include "core/expr/foreign_functions.h"

namespace mrclean::expr {
namespace {

auto all_functions() {
  static const std::array tables{
      std::span(number_functions), std::span(comparisons),       std::span(logic_functions),
      std::span(text_functions),   std::span(tidying_functions), std::span(pattern_functions),
      std::span(time_functions),   std::span(mending_functions), std::span(encoding_functions)};
  return tables | std::views::join;
}

// Returns the words that name the option for a function. They are empty if the user wrote it in the
// right one, which shows in the functions that are `known` there.
std::string_view where_to_write(const ForeignFunction& function,
                                std::span<const std::string> known) {
  const auto has = [&](std::string_view name) { return std::ranges::count(known, name) > 0; };
  switch (function.use) {
    case ForeignFunction::Use::expression: return has("count") ? " in --set" : "";
    case ForeignFunction::Use::aggregate:
      if (has("count")) return "";
      return function.ours == "min(x)" || function.ours == "max(x)"
                 ? " in --agg or --window, or least(a, b) or greatest(a, b) within a row"
                 : " in --agg or --window";
    case ForeignFunction::Use::window: return has("row_number") ? "" : " in --window";
  }
  return "";
}

}  // namespace

std::vector<const Function*> named_functions() {
  std::vector<const Function*> named;
  for (const Function& function : all_functions()) {
    if (!function.parameters.empty() || function.most_operands == 0) named.push_back(&function);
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
  const auto found = std::ranges::find(all, name, &Function::name);
  assert(found != all.end());
  return *found;
}

Mistake unknown_function(const Token& name, std::span<const std::string> known) {
  const ForeignFunction* foreign = find_foreign_function(name.value);
  if (foreign != nullptr && !foreign->ours.empty()) {
    return {name.at, "there is no function {} here; write {}{}", in_quotes(name.value),
            foreign->ours, where_to_write(*foreign, known)};
  }
  const std::string nearest = foreign == nullptr ? mistyped_word(name.value, known) : "";
  return {name.at, "unknown function {}{} The functions here are {}", in_quotes(name.value),
          nearest.empty() ? "." : fmt::format("; did you mean '{}'?", nearest), join(known, ", ")};
}

}  // namespace mrclean::expr
