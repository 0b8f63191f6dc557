#include "cmd/cli/options.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "cmd/cli/foreign_options.h"
#include "core/base/words.h"

namespace mrclean {
namespace {

// The bytes that a unit such as "M", "mb" or "MiB" stands for, or nothing if it is no unit.
std::optional<double> bytes_in_unit(std::string unit) {
  std::ranges::transform(unit, unit.begin(), to_lower);
  if (unit.empty() || unit == "b") return 1;
  double bytes = 1;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    bytes *= 1024;
    if (unit == prefix || unit == prefix + "b" || unit == prefix + "ib") return bytes;
  }
  return std::nullopt;
}

}  // namespace

std::string Option::synopsis() const {
  std::string text = "--" + name;
  if (letter != 0) text = fmt::format("-{}, {}", letter, text);
  if (!value.empty()) text += ' ' + value;
  return text;
}

std::vector<std::string> Option::choices() const {
  // In capitals, as in "N|P%", the alternatives are kinds of value and not words.
  const bool listed = !value.empty() && value[0] >= 'a' && value.find('|') != std::string::npos;
  return listed ? split(value, '|') : std::vector<std::string>();
}

void Options::add(std::string_view usage, std::string help,
                  std::function<void(const Argument&)> take) {
  const char letter = usage[1] == ',' ? usage[0] : '\0';
  if (letter != 0) usage.remove_prefix(2);
  const size_t space = std::min(usage.find(' '), usage.size());
  options_.push_back({std::string(usage.substr(0, space)), letter,
                      std::string(trim(usage.substr(space))), std::move(help), group_,
                      std::move(take)});
}

void Options::add(std::string_view usage, std::string help, bool& flag) {
  add(usage, std::move(help), [&flag](const Argument& /*argument*/) { flag = true; });
}

void Options::add(std::string_view usage, std::string help, std::string& text) {
  add(usage, std::move(help), [&text](const Argument& argument) {
    if (argument.text.empty()) throw usage_error("its value is empty");
    text = argument.text;
  });
}

void Options::add(std::string_view usage, std::string help, std::vector<std::string>& each_text) {
  add(usage, std::move(help),
      [&each_text](const Argument& argument) { each_text.push_back(argument.text); });
}

const Option& Options::find(std::string_view name) const {
  const auto found = std::ranges::find(options_, name, &Option::name);
  if (found == options_.end()) throw unknown_option(name);
  return *found;
}

Error Options::unknown_option(std::string_view name) const {
  constexpr size_t shortest_abbreviation = 3;
  const std::string shown = in_quotes(fmt::format("--{}", name));
  const ForeignOption* foreign = find_foreign_option(name);
  if (foreign != nullptr && std::ranges::count(options_, foreign->ours, &Option::name) > 0) {
    return usage_error("unknown option {}; here that is --{}, as in {}", shown, foreign->ours,
                       foreign->example);
  }
  std::vector<std::string> names;
  names.reserve(options_.size());
  for (const Option& option : options_) names.push_back(option.name);
  std::string nearest = foreign == nullptr ? mistyped_word(name, names) : "";
  const auto longer =
      std::ranges::find_if(names, [&](auto& each) { return each.starts_with(name); });
  if (nearest.empty() && name.size() >= shortest_abbreviation && longer != names.end())
    nearest = *longer;
  if (nearest.empty()) return usage_error("unknown option {}; see --help", shown);
  return usage_error("unknown option {}; did you mean --{}?", shown, nearest);
}

void Options::apply(std::string_view name, const Argument& argument) const {
  blaming(name, argument, [&] { find(name).take(argument); });
  if (listen_) listen_(find(name), argument);
}

Error blamed_on(std::string_view option, const Argument& argument, const Error& error) {
  return usage_error("{}{}: {}", argument.origin.empty() ? "--" : argument.origin + ": ", option,
                     error.lines());
}

void blaming(std::string_view option, const Argument& argument,
             const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.status() != ExitStatus::usage) throw;
    throw blamed_on(option, argument, error);
  }
}

uint64_t parse_count(std::string_view text, uint64_t least) {
  uint64_t count = 0;
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), count);
  if (fault != std::errc() || end != text.end() || count < least) {
    throw usage_error("{} is not a whole number of at least {}", in_quotes(text), least);
  }
  return count;
}

uint64_t parse_size(std::string_view text) {
  constexpr double too_large = 1e18;
  double count = 0;
  const auto [end, fault] =
      std::from_chars(text.begin(), text.end(), count, std::chars_format::fixed);
  const std::optional<double> unit = bytes_in_unit({end, text.end()});
  const double size = count * unit.value_or(1);
  const bool is_in_range = size >= 0 && size < too_large;  // which NaN is not
  if (fault != std::errc() || !unit || !is_in_range) {
    throw usage_error("{} is not a size such as 64M or 1.5G", in_quotes(text));
  }
  return static_cast<uint64_t>(size);
}

size_t parse_choice(std::string_view text, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, text);
  if (found != choices.end()) return static_cast<size_t>(found - choices.begin());
  const std::string nearest = nearest_name(text, choices);
  throw usage_error("{} is not one of {}{}", in_quotes(text), join(choices, ", "),
                    nearest.empty() ? "" : fmt::format("; did you mean {}?", nearest));
}

}  // namespace mrclean
