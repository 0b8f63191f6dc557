#include "core/value/time_pattern.h"

#include <algorithm>
#include <utility>

#include "core/base/error.h"

namespace mrclean {
namespace {

constexpr size_t widest = 99;

struct Conversion {
  char letter;
  char same_as;
  char pad;
  size_t width;
};

constexpr auto conversions = std::to_array<Conversion>({
    {'Y', 'Y', '0', 4}, {'C', 'C', '0', 2}, {'y', 'y', '0', 2}, {'G', 'G', '0', 4},
    {'g', 'g', '0', 2}, {'m', 'm', '0', 2}, {'b', 'b', ' ', 0}, {'h', 'b', ' ', 0},
    {'B', 'B', ' ', 0}, {'d', 'd', '0', 2}, {'e', 'd', ' ', 2}, {'j', 'j', '0', 3},
    {'a', 'a', ' ', 0}, {'A', 'A', ' ', 0}, {'u', 'u', '0', 1}, {'w', 'w', '0', 1},
    {'U', 'U', '0', 2}, {'W', 'W', '0', 2}, {'V', 'V', '0', 2}, {'H', 'H', '0', 2},
    {'k', 'H', ' ', 2}, {'I', 'I', '0', 2}, {'l', 'I', ' ', 2}, {'p', 'p', ' ', 0},
    {'P', 'P', ' ', 0}, {'M', 'M', '0', 2}, {'S', 'S', '0', 2}, {'f', 'f', '0', 6},
    {'N', 'f', '0', 9}, {'s', 's', ' ', 1}, {'z', 'z', ' ', 0}, {'Z', 'Z', ' ', 0},
    {'q', 'q', '0', 1},
});

std::string_view expansion_of(char letter) {
  switch (letter) {
    case 'c': return "%a %b %e %H:%M:%S %Y";
    case 'D':
    case 'x': return "%m/%d/%y";
    case 'F': return "%Y-%m-%d";
    case 'r': return "%I:%M:%S %p";
    case 'R': return "%H:%M";
    case 'T':
    case 'X': return "%H:%M:%S";
    case 'n': return "\n";
    case 't': return "\t";
    default: return {};
  }
}

// Removes the start of `text` that is made of the characters in `set`.
std::string_view take_any_of(std::string_view& text, std::string_view set) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(taken.size());
  return taken;
}

TimeDirective directive_of(const Conversion& conversion, std::string_view flags,
                           std::string_view width) {
  TimeDirective directive{{}, conversion.same_as, conversion.pad, conversion.width};
  if (!width.empty()) directive.width = 0;
  for (const char digit : width) {
    directive.width = std::min(directive.width * 10 + static_cast<size_t>(digit - '0'), widest);
  }
  for (const char flag : flags) {
    if (flag == ':') directive.has_colon = true;
    if (flag == '^') directive.upper_case = true;
    if (flag == '-') directive.pad = 0;
    if (flag == '_') directive.pad = ' ';
    if (flag == '0') directive.pad = '0';
  }
  return directive;
}

// The last of `directives` is the open one, which has no conversion yet.
void append(std::string_view pattern, std::vector<TimeDirective>& directives) {
  for (std::string_view rest = pattern; !rest.empty(); rest.remove_prefix(1)) {
    if (rest[0] != '%' || rest.starts_with("%%")) {
      directives.back().text += rest[0];
      if (rest[0] == '%') rest.remove_prefix(1);
      continue;
    }
    const std::string_view start = rest;
    rest.remove_prefix(1);
    const std::string_view flags = take_any_of(rest, "-_0^:");
    const std::string_view width = take_any_of(rest, "0123456789");
    take_any_of(rest, "EO");  // a locale's other digits and eras, of which English has none
    const char letter = rest.empty() ? '\0' : rest[0];
    const auto* conversion = std::ranges::find(conversions, letter, &Conversion::letter);
    if (const std::string_view expansion = expansion_of(letter); !expansion.empty()) {
      append(expansion, directives);
    } else if (conversion != conversions.end()) {
      TimeDirective directive = directive_of(*conversion, flags, width);
      directive.text = std::move(directives.back().text);
      directives.back() = std::move(directive);
      directives.emplace_back();
    } else {
      throw usage_error(
          "the time pattern {} has the unknown conversion {}; the usual ones are "
          "%Y %m %d %H %M %S, and %% is a percent sign",
          in_quotes(pattern),
          in_quotes(start.substr(0, start.size() - rest.size() + is_letter(letter))));
    }
  }
}

void join_fractions_to_unix_times(std::vector<TimeDirective>& directives) {
  constexpr size_t most_places = 9;
  for (size_t i = 1; i < directives.size(); ++i) {
    TimeDirective& seconds = directives[i - 1];
    const TimeDirective& next = directives[i];
    const bool is_adjacent = next.text.empty() || next.text == ".";
    if (seconds.conversion != 's' || next.conversion != 'f' || !is_adjacent) continue;
    seconds.places = std::clamp<size_t>(next.width, 1, most_places);
    seconds.has_point = !next.text.empty();
    directives.erase(directives.begin() + static_cast<ptrdiff_t>(i));
  }
}

}  // namespace

std::vector<TimeDirective> parse_time_pattern(std::string_view pattern) {
  std::vector<TimeDirective> directives(1);
  append(pattern, directives);
  if (directives.size() == 1) {
    throw usage_error("the time pattern {} has no conversion; write one like '%Y-%m-%d %H:%M:%S'",
                      in_quotes(pattern));
  }
  join_fractions_to_unix_times(directives);
  if (directives.back().text.empty()) directives.pop_back();
  return directives;
}

}  // namespace mrclean
