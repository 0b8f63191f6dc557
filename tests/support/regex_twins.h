#pragma once

#include <fmt/format.h>

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/text.h"
#include "core/regex/regex.h"

namespace mrclean {

// The place of each group in each match.
inline std::string matches_of(const Regex& regex, std::string_view text) {
  const Bytes padded(text);
  std::vector<std::string_view> groups(regex.group_count() + 1);
  // After a text that differs only in its digits, which test() may take for the same.
  Bytes other(text);
  for (char& c : std::span(other.data(), other.size()))
    c = is_digit(c) ? static_cast<char>('0' + (c - '0' + 3) % 10) : c;
  const std::array texts{Field(other.view()), Field(padded.view())};
  std::array<bool, 2> found{};
  regex.test(texts.data(), std::array<Row, 2>{0, 1}, found.data());
  std::string places = found[1] ? "some" : "none";
  regex.for_each_match(padded.view(), groups, [&] {
    for (const std::string_view group : groups)
      places += group.data() == nullptr
                    ? " -"
                    : fmt::format(" {}+{}", group.data() - padded.data(), group.size());
    places += ';';
    return true;
  });
  return places;
}

}  // namespace mrclean
