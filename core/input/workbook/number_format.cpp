#include <algorithm>
#include <array>
#include <string>

#include "core/base/text.h"
#include "core/input/workbook/cell_text.h"

namespace mrclean {
namespace {

struct BuiltInFormats {
  uint64_t first;
  uint64_t last;
  NumberKind kind;
};

// From ECMA-376, part 1, section 18.8.30. The formats from 27 to 36 and from 50 to 58 are East
// Asian, and those from 71 on are Thai. Some are a date in one locale and a clock in another; as
// clocks, they show whichever of the two the number holds.
constexpr auto built_in_formats = std::to_array<BuiltInFormats>({
    {14, 17, NumberKind::date},           {18, 21, NumberKind::clock},
    {22, 22, NumberKind::date_and_clock}, {27, 31, NumberKind::date},
    {32, 35, NumberKind::clock},          {36, 36, NumberKind::date},
    {45, 45, NumberKind::clock},          {46, 46, NumberKind::duration},
    {47, 47, NumberKind::clock},          {50, 54, NumberKind::date},
    {55, 56, NumberKind::clock},          {57, 58, NumberKind::date},
    {71, 74, NumberKind::date},           {75, 76, NumberKind::clock},
    {77, 77, NumberKind::date_and_clock}, {78, 78, NumberKind::clock},
    {79, 79, NumberKind::duration},       {80, 80, NumberKind::clock},
    {81, 81, NumberKind::date},
});

// What is left of a format's first section without its literal text, colours and conditions.
struct Placeholders {
  std::string letters;       // in lower case
  bool has_elapsed = false;  // such as [h]
};

Placeholders placeholders_of(std::string_view code) {
  Placeholders found;
  const auto take_until = [&](char end) {
    const std::string_view inside = code.substr(0, code.find(end));
    code.remove_prefix(std::min(inside.size() + 1, code.size()));
    return inside;
  };
  while (!code.empty() && code.front() != ';') {
    const char byte = code.front();
    code.remove_prefix(1);
    if (byte == '"') {
      take_until('"');
    } else if (byte == '[') {
      const std::string_view inside = take_until(']');
      found.has_elapsed |= !inside.empty() && inside.find_first_not_of("hHmMsS") == inside.npos;
    } else if (byte == '\\' || byte == '_' || byte == '*') {
      // Each of these makes the next character a literal, or a filler.
      code.remove_prefix(std::min<size_t>(1, code.size()));
    } else {
      found.letters += to_lower(byte);
    }
  }
  return found;
}

}  // namespace

NumberKind kind_of_built_in_format(uint64_t id) {
  for (const auto& [first, last, kind] : built_in_formats) {
    if (id >= first && id <= last) return kind;
  }
  return NumberKind::number;
}

NumberKind kind_of_format(std::string_view code) {
  const auto [letters, has_elapsed] = placeholders_of(code);
  if (has_elapsed) return NumberKind::duration;
  const auto has = [&text = letters](std::string_view part) {
    return text.find(part) != text.npos;
  };
  // Libraries let a unit go unquoted, as in "0.0 days". A time has zeros only after "s.".
  const bool has_digits = has("#") || has("?") || (has("0") && !has("s.0"));
  if (has_digits || has("general")) return NumberKind::number;

  const bool has_clock = has("h") || has("s");
  // An m is the minute beside a clock, and otherwise the month.
  const bool has_date = has("y") || has("d") || has("mmm") || (has("m") && !has_clock);
  if (has_date) return has_clock ? NumberKind::date_and_clock : NumberKind::date;
  return has_clock ? NumberKind::clock : NumberKind::number;
}

}  // namespace mrclean
