#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cmd/session/command.h"
#include "core/collect/aggregate.h"
#include "core/expr/functions.h"

// The manual page and the shells' completions, made from the options that the program parses.
namespace mrclean {

struct Manual {
  struct Chapter {
    const CommandEntry& entry;
    std::span<const Option> options;
  };

  std::string version;
  std::vector<Chapter> chapters;
  std::vector<std::string> recipes;
};

// What a shell can offer for an option's value.
enum class Offer : uint8_t { nothing, choices, recipes, files, folders };

// The words that a shell can offer for an option's value. For an expression they are its functions.
inline std::vector<std::string> choices_for(const Option& option) {
  if (!option.takes_expression()) return option.choices();
  std::vector<std::string> names;
  const bool takes_aggregates = option.value.find("f(") != std::string::npos;
  if (takes_aggregates) {
    for (const AggregateFunction& function : aggregate_functions()) {
      if (option.name == "window" || !function.is_running()) names.emplace_back(function.name);
    }
  }
  for (const expr::Function* function : expr::named_functions()) names.emplace_back(function->name);
  return names;
}

inline Offer offer_for(const Option& option) {
  if (option.name == "recipe") return Offer::recipes;
  if (!choices_for(option).empty()) return Offer::choices;
  if (option.value == "PATH" || option.value.starts_with("FILE")) return Offer::files;
  return option.value == "DIR" ? Offer::folders : Offer::nothing;
}

std::string man_page(const Manual& manual);
std::string bash_completion(const Manual& manual);
std::string zsh_completion(const Manual& manual);

}  // namespace mrclean
