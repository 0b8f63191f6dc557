#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/error.h"

namespace mrclean {

struct Argument {
  std::string text;    // empty for a flag
  std::string origin;  // "file:line" in a recipe; empty on the command line
};

// One option, as the parser, the recipes, --help, the manual page and the completions all see it.
struct Option {
  std::string name;  // without the dashes
  char letter = 0;
  std::string value;  // what to call its value, such as FILE; empty for a flag
  std::string help;
  std::string group;
  std::function<void(const Argument&)> take;  // throws a usage error for a bad value

  // The option as --help shows it, such as "-o, --output PATH".
  std::string synopsis() const;
  // The words that it takes, if its value is written as "a|b|c". Otherwise there are none.
  std::vector<std::string> choices() const;
  bool takes_expression() const {
    return value.find("EXPR") != std::string::npos || value.ends_with("LIST");
  }
};

// The options of one command. The targets that they fill must outlive it.
class Options {
 public:
  void begin_group(std::string title) { group_ = std::move(title); }

  // `usage` is "name", "name VALUE" or "n,name VALUE".
  void add(std::string_view usage, std::string help, std::function<void(const Argument&)> take);
  void add(std::string_view usage, std::string help, bool& flag);
  void add(std::string_view usage, std::string help, std::string& text);
  void add(std::string_view usage, std::string help, std::vector<std::string>& each_text);

  // Has `listen` called after each option that is applied.
  void on_each(std::function<void(const Option&, const Argument&)> listen) {
    listen_ = std::move(listen);
  }

  const std::vector<Option>& all() const { return options_; }
  // If there is no such option, throws a usage error that suggests the nearest.
  const Option& find(std::string_view name) const;
  // Errors name the option, and the argument's origin.
  void apply(std::string_view name, const Argument& argument) const;

 private:
  Error unknown_option(std::string_view name) const;

  std::function<void(const Option&, const Argument&)> listen_;
  std::string group_;
  std::vector<Option> options_;
};

// A usage error that says which option's argument it is about.
Error blamed_on(std::string_view option, const Argument& argument, const Error& error);
// Runs `action`, and makes any usage error from it say which option's argument it is about.
void blaming(std::string_view option, const Argument& argument,
             const std::function<void()>& action);

// These parse an option's value, and throw a usage error if it is not of their kind.
uint64_t parse_count(std::string_view text, uint64_t least);
uint64_t parse_size(std::string_view text);
size_t parse_choice(std::string_view text, const std::vector<std::string>& choices);

}  // namespace mrclean
